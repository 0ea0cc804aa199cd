struct Layout { int pitch() && { return 3; } };
struct Tile : Layout {
  using Layout::pitch;
  int pitch() const { return 2; }
};

BEGIN_THREAD
PROBE s[Tile().pitch() * lane + 1];
END_THREAD
