BEGIN_THREAD
{
  auto each = [&](auto body) { body(lane); };
  each([&](int i) { PROBE s[2 * i + 1]; });
}
END_THREAD
