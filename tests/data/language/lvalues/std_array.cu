BEGIN_THREAD
std::array<int, 2> a{};
a.fill(1);
std::get<0>(a) = 2;
PROBE s[a.at(0) * lane + std::exchange(a[1], 0) + a.back()];
END_THREAD
