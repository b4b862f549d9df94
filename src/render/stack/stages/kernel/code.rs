//! A user's kernel file, with its annotated constants taken out so that they can change without a new compilation.

use std::collections::BTreeMap;

use crate::cl::Compute;
use crate::picture::{Colour, saturate};
use crate::render::stack::setting::{Constant, Scale};

/// The text that a new kernel file starts with.
pub const STARTER: &str = include_str!("../../../../../assets/kernels/starter.cl");
/// The name and the text of each kernel that is built in.
pub const EXAMPLES: [(&str, &str); 3] = [
    ("ripple", include_str!("../../../../../assets/kernels/ripple.cl")),
    ("prism", include_str!("../../../../../assets/kernels/prism.cl")),
    ("halftone", include_str!("../../../../../assets/kernels/halftone.cl")),
];

const SLIDER_USAGE: &str = "write a slider as: constant float NAME = 0.5f; // @slider 0 1";
const COLOUR_USAGE: &str = "write a colour as: constant float3 NAME = (float3)(1.0f, 0.5f, 0.0f); // @colour";

/// A constant that the file marks with `@slider` or `@colour`, and which the panel offers.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub name: String,
    /// The value that the file gives it.
    pub default: Constant,
    /// The range of a slider. A colour does not use it.
    pub scale: Scale,
}

/// A user's kernel, ready to be compiled.
///
/// `parse` makes one from the file, and `compile_kernel` checks it on a device. Each annotated constant has become a
/// macro that reads three floats of a table, in the order of `declarations`.
#[derive(Debug, PartialEq)]
pub struct KernelCode {
    /// The source. Each line is where it was in the file, so that the compiler's line numbers can be passed on.
    pub text: String,
    pub declarations: Vec<Declaration>,
    /// Whether the kernel may move with the clock.
    pub reads_time: bool,
    /// The device that has compiled it.
    pub compute: Option<Compute>,
}

impl Declaration {
    /// This constant's entry in `values`. The default serves if that is missing, or of the other sort.
    pub fn value_in(&self, values: &BTreeMap<String, Constant>) -> Constant {
        let is_alike =
            |value: &Constant| std::mem::discriminant(value) == std::mem::discriminant(&self.default);
        values.get(&self.name).copied().filter(is_alike).unwrap_or(self.default)
    }

    /// Reads a line, split into its code and what follows its `@`. `None` if it is not written as the usages say.
    fn parse(code: &str, annotation: &[&str]) -> Option<Self> {
        let (left, value) = code.trim().strip_suffix(';')?.split_once('=')?;
        let words: Vec<&str> = left.split_whitespace().collect();
        let ["constant" | "const" | "__constant", kind, name] = words[..] else { return None };
        let (default, range) = match (kind, annotation) {
            ("float", ["slider", least, most, ..]) => {
                let least = parse_float(least)?;
                let most = parse_float(most)?;
                if least >= most {
                    return None;
                }
                (Constant::Number(parse_float(value)?), least..=most)
            }
            ("float3", ["colour" | "color", ..]) => (Constant::Colour(parse_colour(value)?), 0.0..=1.0),
            _ => return None,
        };
        // The narrower the range, the more decimals it is shown with.
        let span = range.end() - range.start();
        let decimals = (2.0 - span.log10().floor()).clamp(0.0, 6.0) as usize;
        Some(Self { name: name.to_owned(), default, scale: Scale { range, decimals, unit: "" } })
    }

    /// The macro that stands in for the constant, which has this place in the table.
    fn definition(&self, place: usize) -> String {
        let part = if matches!(self.default, Constant::Number(_)) { ".x" } else { "" };
        format!("#define {} (vload3({place}, only_shade_can_read_this_constant){part})", self.name)
    }
}

impl KernelCode {
    /// Reads the text of a kernel file. A fault names its line.
    pub fn parse(file: &str) -> Result<Self, String> {
        let mut text = String::new();
        let mut declarations = Vec::new();
        let mut mentions_of_time = 0;
        for (number, line) in (1..).zip(file.replace("\r\n", "\n").split_terminator(['\n', '\r'])) {
            let (code, comment) = line.split_once("//").unwrap_or((line, ""));
            let names = code.split(|c: char| !c.is_alphanumeric() && c != '_');
            mentions_of_time += names.filter(|&name| name == "time").count();
            if let Some(annotation) = annotation_of(code, comment) {
                let Some(declaration) = Declaration::parse(code, &annotation) else {
                    let usage =
                        if annotation.first() == Some(&"slider") { SLIDER_USAGE } else { COLOUR_USAGE };
                    return Err(format!("line {number}: {usage}"));
                };
                text.push_str(&declaration.definition(declarations.len()));
                declarations.push(declaration);
            } else {
                text.push_str(line);
            }
            text.push('\n');
        }
        // One mention is the parameter itself.
        Ok(Self { text, declarations, reads_time: mentions_of_time != 1, compute: None })
    }
}

/// The words after the `@`, if this comment marks its line's code as a slider or a colour.
fn annotation_of<'a>(code: &str, comment: &'a str) -> Option<Vec<&'a str>> {
    let annotation = comment.trim_start().strip_prefix('@')?;
    let is_known = annotation.starts_with("slider") || annotation.starts_with("colo");
    let has_code = !code.trim().is_empty();
    (is_known && has_code).then(|| annotation.split_whitespace().collect())
}

/// Reads a finite number as C writes it, such as `0.5f`.
fn parse_float(text: &str) -> Option<f32> {
    let number: f32 = text.trim().trim_end_matches(['f', 'F']).parse().ok()?;
    number.is_finite().then_some(number)
}

/// Reads three channels from 0 to 1, such as `(float3)(1.0f, 0.5f, 0.0f)`.
fn parse_colour(text: &str) -> Option<Colour> {
    let list = text.trim().trim_start_matches("(float3)").trim_matches(['(', ')', '{', '}', ' ']);
    let mut channels = Vec::new();
    for channel in list.split(',') {
        channels.push(saturate::byte(255.0 * parse_float(channel)?));
    }
    Some(Colour(channels.try_into().ok()?))
}
