//! The numbers by which PNG, HEIF and video files say what their values mean, from ITU-T H.273.

use moxcms::{CicpColorPrimaries, CicpProfile, ColorProfile, MatrixCoefficients, TransferCharacteristics};

/// The primaries and the transfer curve of RGB values. Whatever a file leaves unspecified is as in sRGB.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CodePoints {
    primaries: CicpColorPrimaries,
    transfer: TransferCharacteristics,
}

impl CodePoints {
    pub const SRGB: Self =
        Self { primaries: CicpColorPrimaries::Bt709, transfer: TransferCharacteristics::Srgb };

    pub fn new(primaries: CicpColorPrimaries, transfer: TransferCharacteristics) -> Self {
        use TransferCharacteristics as Transfer;

        let transfer = match transfer {
            Transfer::Unspecified | Transfer::Reserved => Transfer::Srgb,
            // These name a camera's curve. Their pictures are made to look right on an ordinary screen.
            Transfer::Bt709 | Transfer::Bt601 | Transfer::Bt202010bit | Transfer::Bt202012bit => {
                Transfer::Srgb
            }
            other => other,
        };
        let primaries = match primaries {
            CicpColorPrimaries::Unspecified | CicpColorPrimaries::Reserved if is_hdr(transfer) => {
                CicpColorPrimaries::Bt2020
            }
            CicpColorPrimaries::Unspecified | CicpColorPrimaries::Reserved => CicpColorPrimaries::Bt709,
            other => other,
        };
        Self { primaries, transfer }
    }

    pub fn of_numbers(primaries: u8, transfer: u8) -> Self {
        Self::new(
            primaries.try_into().unwrap_or(CicpColorPrimaries::Unspecified),
            transfer.try_into().unwrap_or(TransferCharacteristics::Unspecified),
        )
    }

    pub fn is_hdr(self) -> bool {
        is_hdr(self.transfer)
    }

    pub fn is_hlg(self) -> bool {
        self.transfer == TransferCharacteristics::Hlg
    }

    pub fn to_icc(self) -> ColorProfile {
        ColorProfile::new_from_cicp(CicpProfile {
            color_primaries: self.primaries,
            transfer_characteristics: self.transfer,
            matrix_coefficients: MatrixCoefficients::Identity,
            full_range: true,
        })
    }
}

fn is_hdr(transfer: TransferCharacteristics) -> bool {
    matches!(transfer, TransferCharacteristics::Smpte2084 | TransferCharacteristics::Hlg)
}
