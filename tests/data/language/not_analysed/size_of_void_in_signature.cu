template <class T> typename std::enable_if<sizeof(T) != 4, int>::type pitch(T*) { return 3; }
template <class T> int pitch(T) { return 2; }

BEGIN_THREAD
PROBE s[pitch((void*)s) * lane + 1];
END_THREAD
