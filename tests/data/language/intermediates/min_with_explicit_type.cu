BEGIN_THREAD
PROBE s[std::min<int>(lane - 40u, 0) + 41 + lane];
END_THREAD
