#include "harness.h"

struct Empty {};
struct Point {
  s16 x;
  u8 y;
};
struct Line : Point {
  Point to;
};

struct Named {
  u8 name;
  virtual void rename(u8 to);
};
struct Shape {
  Point at;
  Shape(Point start, Empty, u8 shift);
  virtual Point move(Point by, Line along);
};
struct Both : Named, Shape {
  Both(Point start);
  Point move(Point by, Line along);
};
typedef Point (Shape::*Mover)(Point, Line);
u16 apply(Shape &shape, Mover how, s16 Point::*field, Point by);
extern Both global;

#ifdef CALLEES
void Named::rename(u8 to) { name = to; }
Shape::Shape(Point start, Empty, u8 shift) : at(start) { at.y += shift; }
Point Shape::move(Point by, Line along) {
  at.x ^= by.x ^ along.to.x;
  at.y += by.y + along.y;
  return at;
}
Both::Both(Point start) : Shape(start, Empty(), 3) {}
Point Both::move(Point by, Line along) { return Shape::move(along.to, along); }
u16 apply(Shape &shape, Mover how, s16 Point::*field, Point by) {
  Line along;
  along.x = 1;
  along.y = 2;
  along.to = by;
  return (shape.*how)(by, along).*field;
}
#endif

#ifdef CALLER
static Point drawn() {
  Point p = {static_cast<s16>(draw64()), static_cast<u8>(draw64())};
  return p;
}
Both global(drawn());

int main() {
  Shape plain(drawn(), Empty(), 5);
  for (u8 i = 0; i < 8; i++) {
    Shape &shape = i & 1 ? plain : global;
    Line along;
    along.y = i;
    along.to = drawn();
    note64(shape.move(drawn(), along).y);
    note64(apply(shape, &Shape::move, &Point::x, drawn()));
  }
  report("classes");
}
#endif
