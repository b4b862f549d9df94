//! Sums of products, fused where the processor can. Without the instruction, `f32::mul_add` is very slow.

/// Whether to use fused multiply-add. Pass it as a constant into inlined code, so that the choice costs nothing.
#[derive(Clone, Copy)]
pub struct Arithmetic {
    pub is_fused: bool,
}

impl Arithmetic {
    pub const PLAIN: Self = Self { is_fused: false };

    #[inline(always)]
    pub fn mul_add(self, a: f32, b: f32, addend: f32) -> f32 {
        if self.is_fused { a.mul_add(b, addend) } else { a * b + addend }
    }

    #[inline(always)]
    pub fn dot(self, a: [f32; 3], b: [f32; 3]) -> f32 {
        self.mul_add(a[2], b[2], self.mul_add(a[1], b[1], a[0] * b[0]))
    }

    /// Evaluates a polynomial by Horner's rule. The coefficients start with the constant.
    #[inline(always)]
    pub fn polynomial<const N: usize>(self, x: f32, coefficients: [f32; N]) -> f32 {
        let mut sum = coefficients[N - 1];
        for power in (0..N - 1).rev() {
            sum = self.mul_add(sum, x, coefficients[power]);
        }
        sum
    }
}
