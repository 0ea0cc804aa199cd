// These rows have 128 bytes, so the swizzle is not the tensor map mode of 32 bytes.
__shared__ float4 t[32][8]; t[lane/4][lane%4*2]; t[lane/8][lane%8];
