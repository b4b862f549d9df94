//! Whole numbers as people type them: with sums, products, powers and brackets.

/// Brackets and powers may be nested this deep, which keeps the stack small.
const MAX_DEPTH: usize = 32;

/// The value of a text such as `1,000`, `2.5e6`, `2^40` or `30*(46+7)-1`. `None` unless every part is a whole number
/// within 128 bits.
pub fn evaluate(text: &str) -> Option<i128> {
    let text = text.replace([',', '_', ' '], "").replace(['x', '×', '·'], "*").replace("**", "^");
    let mut reader = SumReader { rest: &text, depth: 0 };
    reader.sum().filter(|_| reader.rest.is_empty())
}

struct SumReader<'a> {
    rest: &'a str,
    depth: usize,
}

impl SumReader<'_> {
    fn skips(&mut self, sign: char) -> bool {
        let after = self.rest.strip_prefix(sign);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn sum(&mut self) -> Option<i128> {
        self.skips('+');
        let mut sum = self.product()?;
        loop {
            if self.skips('+') {
                sum = sum.checked_add(self.product()?)?;
            } else if self.skips('-') {
                sum = sum.checked_sub(self.product()?)?;
            } else {
                return Some(sum);
            }
        }
    }

    fn product(&mut self) -> Option<i128> {
        let mut product = self.power()?;
        while self.skips('*') {
            product = product.checked_mul(self.power()?)?;
        }
        Some(product)
    }

    fn power(&mut self) -> Option<i128> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let mut power =
            if self.skips('(') { self.sum().filter(|_| self.skips(')'))? } else { self.number()? };
        if self.skips('^') {
            power = power.checked_pow(self.power()?.try_into().ok()?)?;
        }
        self.depth -= 1;
        Some(power)
    }

    fn number(&mut self) -> Option<i128> {
        let whole = self.digits();
        let decimals = if self.skips('.') { self.digits() } else { String::new() };
        let exponent: u32 = if self.skips('e') || self.skips('E') { self.digits().parse().ok()? } else { 0 };
        // This also refuses 1.000, which may mean a thousand.
        let zeros = exponent.checked_sub(decimals.len().try_into().ok()?)?;
        (whole + &decimals).parse::<i128>().ok()?.checked_mul(10_i128.checked_pow(zeros)?)
    }

    fn digits(&mut self) -> String {
        let end = self.rest.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(self.rest.len());
        let (digits, rest) = self.rest.split_at(end);
        self.rest = rest;
        digits.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_follow_the_usual_order_and_the_rest_is_refused() {
        let cases = [
            ("30*46+7", 1387),
            ("2 + 3 x 4", 14),
            ("2^3^2", 512),
            ("(2+3)*4-1", 19),
            ("2.8e7", 28_000_000),
            ("3-5", -2),
            ("2**10", 1024),
        ];
        for (text, value) in cases {
            assert_eq!(evaluate(text), Some(value), "{text}");
        }
        for text in ["", "1+", "(1", "1)", "1.000", "1.25e1", "2^200", "2^(1-2)", "-1", &"(".repeat(100_000)]
        {
            assert_eq!(evaluate(text), None, "{text}");
        }
    }
}
