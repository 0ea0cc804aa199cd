struct Count {
  int copies = 0;
  Count() {}
  Count(Count& other) : copies(other.copies + 1) {}
  Count(const Count& other) : copies(other.copies) {}
};
Count same(Count count) { return count; }

BEGIN_THREAD
Count first;
PROBE s[same(first).copies * lane + 1];
END_THREAD
