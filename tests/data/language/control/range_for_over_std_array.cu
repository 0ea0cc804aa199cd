BEGIN_THREAD
std::array<int, 3> parts{lane, 1, lane};
int sum = 0;
for (const auto& part : parts) sum += part;
PROBE s[sum];
END_THREAD
