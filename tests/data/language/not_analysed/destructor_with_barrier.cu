struct Guard {
  ~Guard() { __syncthreads(); }
};

BEGIN_THREAD
{
  Guard g;
  s[lane] = 0;
}
END_THREAD
