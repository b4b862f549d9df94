//! The neighbourhoods of Larger than Life and HROT, as a weight for each offset.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NeighbourhoodShape {
    radius: i32,
    /// What follows the `N`.
    text: String,
    letter: char,
    /// For `N@` and `NW`, row by row.
    weights: Vec<i8>,
    state_weights: Option<Vec<u8>>,
    /// Of the positive weights and of the negative ones.
    sums: [i32; 2],
}

impl NeighbourhoodShape {
    /// `text` is in upper case.
    pub fn new(radius: u32, text: &str, states: u16) -> Result<Self, String> {
        let mut characters = text.chars();
        let letter = characters.next().unwrap_or(' ');
        let rest = characters.as_str();
        let (digits, state_digits) =
            rest.split_once(',').map_or((rest, None), |(digits, more)| (digits, Some(more)));
        let digits = || hexadecimal(digits.strip_suffix(['H', 'L']).unwrap_or(digits));
        let longest = match letter {
            'G' => 50,
            'L' => 250,
            _ => 500,
        };
        if !(1..=longest).contains(&radius) {
            return Err(format!("the range is from 1 to {longest}"));
        }
        let cells = (2 * radius as usize + 1).pow(2);
        let weights = match letter {
            '@' if state_digits.is_none() => marked_offsets(&digits()?, cells)?,
            'W' => weighed_offsets(&digits()?, cells)?,
            _ if rest.is_empty() && "MNC2BD+X*#HA3LG".contains(letter) => Vec::new(),
            _ => {
                return Err("N is followed by one of M N C 2 B D + X * # H A 3 L G, or by @ or W and digits"
                    .to_owned());
            }
        };
        let state_weights = state_digits.map(hexadecimal).transpose()?;
        if state_weights.as_ref().is_some_and(|weights| weights.len() != usize::from(states)) {
            return Err(format!("the weights of the states need {states} digits, one for each"));
        }
        let mut shape = Self {
            radius: radius as i32,
            text: text.to_owned(),
            letter,
            weights,
            state_weights,
            sums: [0; 2],
        };
        let reach = shape.reach() as i32;
        for (x, y) in (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y))) {
            let weight = shape.weight(x, y);
            shape.sums[usize::from(weight < 0)] += weight;
        }
        Ok(shape)
    }

    pub fn radius(&self) -> u32 {
        self.radius as u32
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The furthest that an offset goes along either axis.
    pub fn reach(&self) -> u32 {
        self.radius() * if self.letter == 'L' { 2 } else { 1 }
    }

    pub fn is_hexagonal(&self) -> bool {
        matches!(self.letter, 'A' | '3') || self.text.ends_with('H')
    }

    /// Whether cells whose coordinates have an odd sum see it upside down.
    pub fn is_triangular(&self) -> bool {
        self.text.ends_with('L')
    }

    /// Whether the rule's own counts include the cell. If not, it has a weight of 1 here all the same.
    pub fn weighs_centre(&self) -> bool {
        matches!(self.letter, 'G' | 'W')
    }

    /// Whether `M1` adds 1 to a live cell's total. It does so on top of the Gaussian weight of the centre, but
    /// not where the rule lists every weight.
    pub fn heeds_m1(&self) -> bool {
        self.letter != 'W'
    }

    pub fn is_von_neumann(&self) -> bool {
        self.letter == 'N'
    }

    pub fn weight(&self, x: i32, y: i32) -> i32 {
        let r = self.radius;
        let across = x.abs();
        let down = y.abs();
        let is_seen = match self.letter {
            _ if down > r || across > self.reach() as i32 => false,
            '@' | 'W' => return self.weights[((y + r) * (2 * r + 1) + x + r) as usize].into(),
            'G' => return (r + 1 - across) * (r + 1 - down),
            _ if (x, y) == (0, 0) => true,
            'N' => across + down <= r,
            'C' => x * x + y * y <= r * r + r,
            '2' => x * x + y * y <= r * r,
            'B' => (x + y) % 2 != 0,
            'D' => (x + y) % 2 == 0,
            '+' => x == 0 || y == 0,
            'X' => across == down,
            '*' => x == 0 || y == 0 || across == down,
            '#' => across == 1 || down == 1,
            'H' => (x - y).abs() <= r,
            'A' => x == 0 || y == 0 || x == y,
            '3' => x == 0 && y < 0 || y == 0 && x < 0 || x == y && x > 0,
            'L' => across <= 2 * r - down + i32::from(y < 0),
            _ => true,
        };
        is_seen.into()
    }

    /// What a cell in each state counts for, where that is not 1 for state 1 and else 0.
    pub fn state_weights(&self) -> Option<&[u8]> {
        self.state_weights.as_deref()
    }

    pub fn state_weight(&self, state: u8) -> i32 {
        self.state_weights().map_or((state == 1).into(), |weights| weights[usize::from(state)].into())
    }

    /// What a cell sees in empty space.
    pub fn empty_total(&self) -> i32 {
        self.state_weight(0) * (self.sums[0] + self.sums[1])
    }

    /// The least and the greatest total.
    pub fn limits(&self) -> [i32; 2] {
        let heaviest =
            self.state_weights().and_then(|weights| weights.iter().max()).map_or(1, |&most| most.into());
        [self.sums[1] * heaviest, self.sums[0] * heaviest]
    }
}

fn hexadecimal(text: &str) -> Result<Vec<u8>, String> {
    let digit =
        |digit: char| digit.to_digit(16).ok_or_else(|| format!("{digit:?} is not a hexadecimal digit"));
    text.chars().map(|character| Ok(digit(character)? as u8)).collect()
}

fn marked_offsets(digits: &[u8], cells: usize) -> Result<Vec<i8>, String> {
    if digits.len() != cells / 4 {
        return Err(format!("at this range N@ needs {} digits, not {}", cells / 4, digits.len()));
    }
    let mut weights: Vec<i8> =
        digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| (digit >> bit & 1) as i8)).collect();
    weights.insert(cells / 2, 1);
    Ok(weights)
}

fn weighed_offsets(digits: &[u8], cells: usize) -> Result<Vec<i8>, String> {
    if digits.len() != cells && digits.len() != 2 * cells {
        return Err(format!("at this range NW needs {cells} or {} digits, not {}", 2 * cells, digits.len()));
    }
    let weight = |digits: &[u8]| {
        let size = digits[1..].iter().fold(digits[0] & 7, |high, low| 16 * high + low) as i8;
        if digits[0] & 8 == 0 { size } else { -size }
    };
    Ok(digits.chunks(digits.len() / cells).map(weight).collect())
}
