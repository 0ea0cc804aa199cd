struct At {
  int row, col;
};
At at(int i) { return {i, 1}; }

BEGIN_THREAD
{
  const auto [row, col] = at(lane);
  PROBE s[2 * row + col];
}
END_THREAD
