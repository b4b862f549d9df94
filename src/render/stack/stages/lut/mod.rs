//! Colours through the look-up tables of a `.cube` file.

mod native;

use std::sync::Arc;

use crate::picture::{ColourTable, ColourTables};
use crate::render::stack::effect::{Effect, StageKind};
use crate::render::stack::plan::{OperationKind, PixelOperation};
use crate::render::stack::planner::PassPlanner;

settings! {
    /// A look stores only the file's name, so whoever loads the look must read the file and fill in the `tables`.
    pub struct Lut {
        /// A .cube file, as programs for grading colours save it
        file: String = String::new(), "File";
        unstored {
            /// Without these the stage does nothing.
            tables: Option<SharedTables>,
        }
    }
}

/// Looks are cloned and compared on every frame, and tables are large. So clones share them, and compare at once.
#[derive(Clone, Debug)]
pub struct SharedTables(pub Arc<ColourTables>);

impl PartialEq for SharedTables {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl From<ColourTables> for SharedTables {
    fn from(tables: ColourTables) -> Self {
        Self(Arc::new(tables))
    }
}

static CURVES: OperationKind =
    OperationKind { name: "lut_curves", native: native::curves, is_same_along_row: true };
static CUBE: OperationKind =
    OperationKind { name: "lut_cube", native: native::cube, is_same_along_row: true };

static KIND: StageKind = StageKind {
    name: "lut",
    title: "Colour table",
    about: "Grades the colours by a LUT from a .cube file",
    operations: &[&CURVES, &CUBE],
    source: include_str!("../../../../../kernels/lut.cl"),
};

impl Effect for Lut {
    fn kind(&self) -> &'static StageKind {
        &KIND
    }

    fn plan(&self, mix: f32, planner: &mut PassPlanner) {
        let Some(SharedTables(tables)) = &self.tables else { return };
        // What the curves give means nothing without the cube, so the two can only be mixed as one.
        let has_both = tables.curves.is_some() && tables.cube.is_some();
        let before = if has_both && mix < 1.0 { Some(planner.picture()) } else { None };
        for (kind, table) in [(&CURVES, &tables.curves), (&CUBE, &tables.cube)] {
            if let Some(table) = table {
                planner.recolour(PixelOperation::new(
                    kind,
                    numbers_of(table),
                    if has_both { 1.0 } else { mix },
                ));
            }
        }
        if let Some(before) = before {
            planner.mix_with(before, mix);
        }
    }
}

/// The numbers that `kernels/lut.cl` describes.
fn numbers_of(ColourTable { side, domain: [least, most], entries }: &ColourTable) -> Vec<f32> {
    let mut numbers = Vec::with_capacity(8 + 3 * entries.len());
    numbers.push(*side as f32);
    numbers.extend(least.map(|channel| 255.0 * channel));
    numbers.extend((0..3).map(|channel| (side - 1) as f32 / (255.0 * (most[channel] - least[channel]))));
    numbers.extend(entries.as_flattened().iter().map(|channel| 255.0 * channel));
    // The native twin reads four numbers at a time.
    numbers.push(0.0);
    numbers
}
