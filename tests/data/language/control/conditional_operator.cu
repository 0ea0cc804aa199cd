BEGIN_THREAD
PROBE s[lane ? 2 * lane + 1 : 1u];
END_THREAD
