struct __align__(16) Q {
  float x;
};

BEGIN_THREAD
PROBE s[lane * sizeof(Q) / 8 + sizeof(float3) / 12];
END_THREAD
