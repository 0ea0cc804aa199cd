BEGIN_THREAD
std::uint16_t w = 65537;
uint64_t big = 1ull << 40;
PROBE s[(big >> 39) * lane + w];
END_THREAD
