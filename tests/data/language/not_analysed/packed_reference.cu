struct __attribute__((packed)) Entry { char tag; int& count; };

BEGIN_THREAD
PROBE s[sizeof(Entry) / 8 * lane + 1];
END_THREAD
