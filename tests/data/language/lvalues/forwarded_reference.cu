void two(int& x) { x = 2; }
template <class T>
void on(T&& x) {
  two(std::forward<T>(x));
}

BEGIN_THREAD
int a = 0;
on(a);
PROBE s[a * lane + 1];
END_THREAD
