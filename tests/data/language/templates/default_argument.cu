template <int R, int C = R + 1>
struct Tile {
  int* p;
  static constexpr int pitch = C;
  int& at(int r, int c) { return p[r * pitch + c]; }
};

BEGIN_THREAD
Tile<1> t{s};
PROBE t.at(lane, 1);
END_THREAD
