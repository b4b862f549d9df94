//! Places on the plane. As in Golly, x grows to the right and y downward.

/// The place of one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: i64,
    pub y: i64,
}

impl Point {
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    pub const fn offset(self, dx: i64, dy: i64) -> Self {
        Self::new(self.x + dx, self.y + dy)
    }

    /// The distance in king's moves, so that all eight neighbours are 1 away.
    pub fn distance(self, other: Self) -> i64 {
        (self.x - other.x).abs().max((self.y - other.y).abs())
    }
}

/// A rectangle of cells. `right` and `bottom` lie just outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Rect {
    /// Input may place cells this far from the origin. The spare bits keep sums of coordinates in range.
    pub const REACH: i64 = 1_000_000_000_000_000_000;
    pub const WITHIN_REACH: Self = Self::centred(2 * Self::REACH + 1, 2 * Self::REACH + 1);
    /// Stands for the whole plane. It is larger than `WITHIN_REACH`, and its sides still fit an `i64`.
    pub const EVERYWHERE: Self = Self::new(-(1 << 61), -(1 << 61), 1 << 62, 1 << 62);

    pub const fn new(left: i64, top: i64, width: i64, height: i64) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    /// A rectangle around the origin, where Golly puts a bounded grid.
    pub const fn centred(width: i64, height: i64) -> Self {
        Self::new(-(width / 2), -(height / 2), width, height)
    }

    /// The rectangle with these cells in opposite corners.
    pub fn spanning(a: Point, b: Point) -> Self {
        Self::new(a.x, a.y, 1, 1).union(Self::new(b.x, b.y, 1, 1))
    }

    /// The top-left cell.
    pub const fn corner(self) -> Point {
        Point::new(self.left, self.top)
    }

    pub fn middle(self) -> Point {
        self.corner().offset(self.width() / 2, self.height() / 2)
    }

    pub const fn width(self) -> i64 {
        self.right - self.left
    }

    pub const fn height(self) -> i64 {
        self.bottom - self.top
    }

    /// The number of cells, which may be more than an `i64` holds.
    pub fn area(self) -> f64 {
        self.width() as f64 * self.height() as f64
    }

    pub fn contains(self, point: Point) -> bool {
        (self.left..self.right).contains(&point.x) && (self.top..self.bottom).contains(&point.y)
    }

    /// Every cell, in reading order.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (self.top..self.bottom).flat_map(move |y| (self.left..self.right).map(move |x| Point::new(x, y)))
    }

    pub fn encloses(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let common = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        (common.left < common.right && common.top < common.bottom).then_some(common)
    }

    /// The rest of the plane, as four parts that overlap at the corners.
    pub const fn outside(self) -> [Self; 4] {
        let all = Self::EVERYWHERE;
        [
            Self { right: self.left, ..all },
            Self { left: self.right, ..all },
            Self { bottom: self.top, ..all },
            Self { top: self.bottom, ..all },
        ]
    }

    pub const fn grown(self, margin: i64) -> Self {
        Self::new(
            self.left - margin,
            self.top - margin,
            self.width() + 2 * margin,
            self.height() + 2 * margin,
        )
    }

    pub const fn translated(self, dx: i64, dy: i64) -> Self {
        Self::new(self.left + dx, self.top + dy, self.width(), self.height())
    }
}
