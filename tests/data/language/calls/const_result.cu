struct Tile {
  int pitch() { return 3; }
  int pitch() const { return 2; }
};
using Fixed = const Tile;
Fixed make() { return Tile(); }

BEGIN_THREAD
PROBE s[make().pitch() * lane + Fixed().pitch() - 1];
END_THREAD
