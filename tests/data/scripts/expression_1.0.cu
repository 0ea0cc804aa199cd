// An index expression, as release 1.0 writes a drawing. Later releases must read this file as it stands.
#pragma bankscope arch(H100) element(float2) op(store)
if (lane < 8) {0, 4, _, 12}[lane % 4]
