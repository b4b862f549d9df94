//! The user's own kernels.

use super::*;
use crate::picture::Colour;
use crate::render::compile_kernel;
use crate::render::stack::Constant;
use crate::render::stages::kernel::{EXAMPLES, Kernel, KernelCode, STARTER};

/// A kernel that flips the picture, with one constant of each sort.
const MIRROR: &str = "// @slider is only a word here.
const float GAIN = 0.5f; // @slider 0 2
constant float3 TINT = (float3)(0, 0, 0.2f); //@colour
float4 shade(read_only image2d_t source, float2 position, float time) {
    float4 colour = sample(source, (float2)(1 - position.x, position.y));
    return (float4)(colour.xyz * GAIN + TINT * time, colour.w);
}";

fn compiled_stage(text: &str) -> Kernel {
    let code = compile_kernel(Some(&Compute::for_tests()), KernelCode::parse(text).unwrap()).unwrap();
    Kernel { code: Some(Arc::new(code)), ..Kernel::default() }
}

#[test]
fn annotated_constants_are_found_and_a_bad_one_names_its_line() {
    let code = KernelCode::parse(MIRROR).unwrap();
    let found: Vec<_> =
        code.declarations.iter().map(|declaration| (&declaration.name[..], declaration.default)).collect();
    assert_eq!(found, [("GAIN", Constant::Number(0.5)), ("TINT", Constant::Colour(Colour([0, 0, 51])))]);
    assert_eq!(code.declarations[0].scale.range, 0.0..=2.0);
    assert_eq!(code.text.lines().count(), 7);
    assert_eq!(EXAMPLES.map(|(_, text)| KernelCode::parse(text).unwrap().reads_time), [true, false, false]);
    for bad in [
        "constant float A = 1; // @slider 2 1",
        "constant int A = 1; // @slider 0 2",
        "constant float3 A = 1; // @colour",
    ] {
        assert!(KernelCode::parse(&format!("\n{bad}")).unwrap_err().starts_with("line 2: write a"), "{bad}");
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_runs_a_kernel_with_its_constants_and_the_time() {
    let photo = photo([70, 9], |x, y| [3 * x as u8, 20 * y as u8, 0, 255 - y as u8]);
    let mut kernel = compiled_stage(MIRROR);
    kernel.values.insert("GAIN".to_owned(), Constant::Number(1.5));
    let look = Look::of(kernel);
    for mut pipeline in [opencl(), RenderPipeline::native()] {
        let result = pipeline.filter(&look, &photo, photo.size, 2.0).unwrap();
        for [x, y] in pixel_places(photo.size) {
            let [red, green, _, alpha] = pixel_at(&photo, [69 - x, y]);
            let wanted = [(1.5 * f32::from(red)) as u8, (1.5 * f32::from(green)) as u8, 102, alpha];
            assert!(difference(pixel_at(&result, [x, y]), wanted) <= 1, "at {x}, {y}");
        }
    }
}

#[test]
fn a_kernel_is_the_same_with_any_line_ends() {
    for end in ["\r\n", "\r"] {
        assert_eq!(KernelCode::parse(&MIRROR.replace('\n', end)), KernelCode::parse(MIRROR));
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_examples_change_the_picture_and_faults_name_their_line() {
    let photo = noise([64, 48]);
    for text in EXAMPLES.map(|(_, text)| text).into_iter().chain([STARTER]) {
        let result = opencl().filter(&Look::of(compiled_stage(text)), &photo, photo.size, 0.0).unwrap();
        assert!(result.count_differing(&photo, 3) > 500, "{text}");
    }
    for (text, fault) in [
        (MIRROR.replace("colour.w", "oops"), "line 6: use of undeclared identifier 'oops'"),
        (format!("{MIRROR}\nfloat helper() {{ return GAIN; }}"), "only_shade_can_read_this_constant"),
        (MIRROR.replace("shade", "paint").replace("* GAIN + TINT * time", ""), "needs the function"),
    ] {
        let message = compile_kernel(Some(&Compute::for_tests()), KernelCode::parse(&text).unwrap())
            .unwrap_err()
            .to_string();
        assert!(message.contains(fault), "{message}");
    }
}
