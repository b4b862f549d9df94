//! Three-input gates as formulas, for hardware that has only two-input ones.

use std::sync::LazyLock;

use super::circuit::INPUT_TABLES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    And,
    Or,
    Xor,
    /// The left operand where the right one is clear.
    AndNot,
}

/// The last step of a shortest formula for a gate's table. Its operands are tables in turn.
#[derive(Clone, Copy, Debug)]
pub enum Formula {
    Zero,
    /// One of the gate's three inputs.
    Input(usize),
    /// It never occurs in the formula of an even table.
    Not(u8),
    Binary(u8, Operator, u8),
}

impl Formula {
    pub fn of(table: u8) -> Self {
        static FORMULAS: LazyLock<Vec<Formula>> = LazyLock::new(shortest_formulas);
        FORMULAS[usize::from(table)]
    }
}

/// Finds the formulas in order of cost, each from one or two cheaper ones.
fn shortest_formulas() -> Vec<Formula> {
    let mut best: [Option<(u32, Formula)>; 256] = [None; _];
    best[0] = Some((0, Formula::Zero));
    for (input, table) in INPUT_TABLES.into_iter().enumerate() {
        best[usize::from(table)] = Some((0, Formula::Input(input)));
    }
    for cost in 1.. {
        let known: Vec<(u8, u32)> =
            (0..=u8::MAX).zip(best).filter_map(|(table, found)| Some((table, found?.0))).collect();
        if known.len() == best.len() {
            break;
        }
        for &(x, x_cost) in &known {
            if x_cost + 1 == cost {
                best[usize::from(!x)].get_or_insert((cost, Formula::Not(x)));
            }
            for &(y, _) in known.iter().filter(|(_, y_cost)| x_cost + y_cost + 1 == cost) {
                use Operator::{And, AndNot, Or, Xor};
                for (table, operator) in [(x & y, And), (x | y, Or), (x ^ y, Xor), (x & !y, AndNot)] {
                    best[usize::from(table)].get_or_insert((cost, Formula::Binary(x, operator, y)));
                }
            }
        }
    }
    best.into_iter().flatten().map(|(_, formula)| formula).collect()
}
