//! The shape of the universe: its sides, and how its edges are joined.

mod notation;

use super::{Point, Rect};

/// The shape of the universe: the unbounded plane, or one of Golly's bounded grids.
///
/// A grid is centred on the origin. `cell_seen_at` says what lies across its edges, and so defines each kind. It is
/// read and written as the suffix of a rule, such as `:T100,80`. Make shifted grids with `shifted` and `klein`, which
/// reduce the shift as the variants require.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Topology {
    #[default]
    Unbounded,
    Torus {
        width: u32,
        height: u32,
    },
    /// Everything outside is dead for ever.
    Walled {
        width: u32,
        height: u32,
    },
    /// Crossing the `edges` also moves a cell along them. The shift is not 0, and less than their length.
    Shifted {
        width: u32,
        height: u32,
        edges: Edges,
        shift: i32,
    },
    /// The `edges` are joined with a twist. Only those of even length can be shifted.
    Klein {
        width: u32,
        height: u32,
        edges: Edges,
        shifted: bool,
    },
    CrossSurface {
        width: u32,
        height: u32,
    },
    /// The top joins the left, and the right joins the bottom.
    Sphere {
        side: u32,
    },
    /// A strip between two endless `edges`, which are walls or are joined.
    Tube {
        edges: Edges,
        girth: u32,
        walled: bool,
    },
}

/// A pair of opposite edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    TopAndBottom,
    LeftAndRight,
}

impl Edges {
    /// The one of `x` and `y` that runs along these edges.
    pub fn along<T>(self, x: T, y: T) -> T {
        if self == Self::TopAndBottom { x } else { y }
    }
}

/// What crossing a pair of joined edges does to the coordinate along them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seam {
    pub twisted: bool,
    pub shift: i64,
}

impl Seam {
    /// Where a coordinate `along` edges of this `length` ends up after crossing them so many `times`.
    fn crossed(self, times: i64, along: i64, length: i64) -> i64 {
        match (self.twisted, times % 2 != 0) {
            (false, _) => along + times * self.shift,
            (true, true) => length - 1 - along + self.shift,
            (true, false) => along,
        }
    }
}

impl Topology {
    /// The most cells on a side of a grid, which is Golly's limit too.
    pub const LONGEST_SIDE: u32 = 2_000_000_000;

    /// Width and height. An endless side is 0.
    pub fn sides(self) -> [u32; 2] {
        match self {
            Self::Unbounded => [0, 0],
            Self::Torus { width, height }
            | Self::Walled { width, height }
            | Self::Shifted { width, height, .. }
            | Self::Klein { width, height, .. }
            | Self::CrossSurface { width, height } => [width, height],
            Self::Sphere { side } => [side, side],
            Self::Tube { edges, girth, .. } => edges.along([0, girth], [girth, 0]),
        }
    }

    /// The area of a bounded grid. `None` where a side is endless.
    pub fn grid(self) -> Option<Rect> {
        (!self.sides().contains(&0)).then(|| self.extent())
    }

    /// Where cells can be.
    pub fn extent(self) -> Rect {
        let [width, height] =
            self.sides().map(|side| if side == 0 { Rect::EVERYWHERE.width() } else { side.into() });
        Rect::centred(width, height)
    }

    pub fn is_walled(self) -> bool {
        matches!(self, Self::Walled { .. } | Self::Tube { walled: true, .. })
    }

    /// Whether what crosses an edge comes back mirrored or turned.
    pub fn is_twisted(self) -> bool {
        matches!(self, Self::Klein { .. } | Self::CrossSurface { .. } | Self::Sphere { .. })
    }

    /// The seam of the top and bottom, and that of the left and right.
    pub fn seams(self) -> [Seam; 2] {
        let only = |edges: Edges, seam| edges.along([seam, Seam::default()], [Seam::default(), seam]);
        match self {
            Self::Shifted { edges, shift, .. } => only(edges, Seam { twisted: false, shift: shift.into() }),
            Self::Klein { edges, shifted, .. } => {
                only(edges, Seam { twisted: true, shift: -i64::from(shifted) })
            }
            Self::CrossSurface { .. } => [Seam { twisted: true, shift: 0 }; 2],
            _ => [Seam::default(); 2],
        }
    }

    /// The cell that is seen at a place, which may lie past an edge: by one cell at most on a twisted
    /// grid. `None` behind a wall. `kernels/planes.cl` holds its twin.
    pub fn cell_seen_at(self, place: Point) -> Option<Point> {
        let extent = self.extent();
        if extent.contains(place) {
            return Some(place);
        }
        if self.is_walled() {
            return None;
        }
        let width = extent.width();
        let height = extent.height();
        let x = place.x - extent.left;
        let y = place.y - extent.top;
        if let Self::Sphere { .. } = self {
            let nearest = Point::new(x.clamp(0, width - 1), y.clamp(0, height - 1));
            let is_past_corner = nearest.x != x && nearest.y != y;
            let seen = if is_past_corner { nearest } else { Point::new(nearest.y, nearest.x) };
            return Some(extent.corner().offset(seen.x, seen.y));
        }
        let [top_and_bottom, left_and_right] = self.seams();
        let x = top_and_bottom.crossed(y.div_euclid(height), x, width);
        let y = left_and_right.crossed(x.div_euclid(width), y.rem_euclid(height), height);
        Some(extent.corner().offset(x.rem_euclid(width), y.rem_euclid(height)))
    }

    /// A torus with one pair of edges shifted, or a plain one if the shift comes to nothing.
    pub fn shifted(width: u32, height: u32, edges: Edges, shift: i64) -> Self {
        match shift % i64::from(edges.along(width, height)) {
            0 => Self::Torus { width, height },
            shift => Self::Shifted { width, height, edges, shift: shift as i32 },
        }
    }

    /// A Klein bottle. The shift is dropped where the twisted edges are of odd length.
    pub fn klein(width: u32, height: u32, edges: Edges, shifted: bool) -> Self {
        Self::Klein { width, height, edges, shifted: shifted && edges.along(width, height).is_multiple_of(2) }
    }
}
