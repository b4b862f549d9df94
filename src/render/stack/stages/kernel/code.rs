//! A user's kernel file, with its annotated constants taken out so that they can change without a new compilation.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use crate::cl::Compute;
use crate::picture::{Colour, saturate};
use crate::render::stack::setting::{Constant, Scale};

pub const STARTER: &str = include_str!("../../../../../assets/kernels/starter.cl");
pub const EXAMPLES: [(&str, &str); 3] = [
    ("ripple", include_str!("../../../../../assets/kernels/ripple.cl")),
    ("prism", include_str!("../../../../../assets/kernels/prism.cl")),
    ("halftone", include_str!("../../../../../assets/kernels/halftone.cl")),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub name: String,
    pub default: Constant,
    /// Of a number.
    pub scale: Scale,
}

#[derive(Debug, PartialEq)]
pub struct KernelCode {
    /// Each line is where it was in the file.
    pub text: String,
    pub declarations: Vec<Declaration>,
    pub reads_time: bool,
    /// The device that has compiled it.
    pub compute: Option<Compute>,
}

impl Declaration {
    /// The default serves if the value is missing or of the other sort.
    pub fn value_in(&self, values: &BTreeMap<String, Constant>) -> Constant {
        let is_alike =
            |value: &Constant| std::mem::discriminant(value) == std::mem::discriminant(&self.default);
        values.get(&self.name).copied().filter(is_alike).unwrap_or(self.default)
    }

    fn parse(code: &str, annotation: &str) -> Result<Self, &'static str> {
        const NUMBER: &str = "write a slider as: constant float NAME = 0.5f; // @slider 0 1";
        const COLOUR: &str =
            "write a colour as: constant float3 NAME = (float3)(1.0f, 0.5f, 0.0f); // @colour";
        let number = |text: &str| {
            text.trim().trim_end_matches(['f', 'F']).parse::<f32>().ok().filter(|number| number.is_finite())
        };
        let words: Vec<&str> = annotation.split_whitespace().collect();
        let usage = if words.first() == Some(&"slider") { NUMBER } else { COLOUR };
        let (left, value) =
            code.trim().strip_suffix(';').and_then(|code| code.split_once('=')).ok_or(usage)?;
        let ["constant" | "const" | "__constant", kind, name] =
            left.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return Err(usage);
        };
        let (default, range) = match (kind, &words[..]) {
            ("float", ["slider", least, most, ..]) => {
                let (least, most) =
                    number(least).zip(number(most)).filter(|(least, most)| least < most).ok_or(usage)?;
                (Constant::Number(number(value).ok_or(usage)?), least..=most)
            }
            ("float3", ["colour" | "color", ..]) => {
                let list =
                    value.trim().trim_start_matches("(float3)").trim_matches(['(', ')', '{', '}', ' ']);
                let channels = list
                    .split(',')
                    .map(|text| Some(saturate::byte(255.0 * number(text)?)))
                    .collect::<Option<Vec<u8>>>();
                (
                    Constant::Colour(Colour(
                        channels.and_then(|channels| channels.try_into().ok()).ok_or(usage)?,
                    )),
                    0.0..=1.0,
                )
            }
            _ => return Err(usage),
        };
        let decimals = (2.0 - (range.end() - range.start()).log10().floor()).clamp(0.0, 6.0) as usize;
        Ok(Self { name: name.to_owned(), default, scale: Scale { range, decimals, unit: "" } })
    }
}

impl KernelCode {
    /// A fault names its line.
    pub fn parse(file: &str) -> Result<Self, String> {
        let (mut text, mut declarations, mut times) = (String::new(), Vec::new(), 0);
        for (number, line) in (1..).zip(file.replace("\r\n", "\n").split_terminator(['\n', '\r'])) {
            let (code, comment) = line.split_once("//").unwrap_or((line, ""));
            times +=
                code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|&word| word == "time").count();
            let annotation = comment.trim_start().strip_prefix('@').filter(|_| !code.trim().is_empty());
            let Some(annotation) = annotation
                .filter(|annotation| ["slider", "colo"].iter().any(|word| annotation.starts_with(word)))
            else {
                text.extend([line, "\n"]);
                continue;
            };
            let declaration =
                Declaration::parse(code, annotation).map_err(|usage| format!("line {number}: {usage}"))?;
            let part = if matches!(declaration.default, Constant::Number(_)) { ".x" } else { "" };
            let _ = writeln!(
                text,
                "#define {} (vload3({}, only_shade_can_read_this_constant){part})",
                declaration.name,
                declarations.len()
            );
            declarations.push(declaration);
        }
        // One mention is the parameter itself.
        Ok(Self { text, declarations, reads_time: times != 1, compute: None })
    }
}
