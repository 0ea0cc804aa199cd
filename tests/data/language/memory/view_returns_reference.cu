struct View {
  int* p;
  int& at(int i) const { return p[i]; }
};

BEGIN_THREAD
View v{s};
PROBE v.at(2 * lane + 1) = 0;
END_THREAD
