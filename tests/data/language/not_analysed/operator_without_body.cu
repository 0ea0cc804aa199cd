struct View {
  int* p;
  int& operator[](int i);
};

BEGIN_THREAD
View v{s};
v[lane] = 0;
END_THREAD
