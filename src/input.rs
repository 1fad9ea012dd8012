//! Reads text as people save it.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, anyhow, bail};

use crate::{policy::Policy, text::printable};

/// Far above a large chart with all its CRDs.
pub const LARGEST_FILE: u64 = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8 { bom: bool },
    Utf16 { big_endian: bool, bom: bool },
}

#[derive(Debug, thiserror::Error)]
#[error("not valid UTF-8 or UTF-16; save it as UTF-8")]
pub struct Undecodable {
    pub line: usize,
}

impl Encoding {
    pub fn decode(mut bytes: Vec<u8>) -> Result<(String, Self), Undecodable> {
        let (encoding, mark) = match bytes.as_slice() {
            [0xEF, 0xBB, 0xBF, ..] => (Self::Utf8 { bom: true }, 3),
            [0xFF, 0xFE, ..] => (Self::Utf16 { big_endian: false, bom: true }, 2),
            [0xFE, 0xFF, ..] => (Self::Utf16 { big_endian: true, bom: true }, 2),
            [1..=0x7F, 0, ..] => (Self::Utf16 { big_endian: false, bom: false }, 0),
            [0, 1..=0x7F, ..] => (Self::Utf16 { big_endian: true, bom: false }, 0),
            _ => (Self::Utf8 { bom: false }, 0),
        };
        bytes.drain(..mark);
        let Self::Utf16 { big_endian, .. } = encoding else {
            return String::from_utf8(bytes).map(|text| (text, encoding)).map_err(|error| {
                let valid = error.as_bytes().iter().take(error.utf8_error().valid_up_to());
                Undecodable { line: valid.filter(|byte| **byte == b'\n').count() + 1 }
            });
        };
        let (pairs, odd_byte) = bytes.as_chunks();
        let units = pairs
            .iter()
            .map(|pair| if big_endian { u16::from_be_bytes(*pair) } else { u16::from_le_bytes(*pair) });
        let mut text = String::with_capacity(pairs.len());
        let stop = |text: &str| Undecodable { line: text.matches('\n').count() + 1 };
        for character in char::decode_utf16(units) {
            text.push(character.map_err(|_| stop(&text))?);
        }
        if odd_byte.is_empty() { Ok((text, encoding)) } else { Err(stop(&text)) }
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let (Self::Utf8 { bom } | Self::Utf16 { bom, .. }) = self;
        let mark = if bom { "\u{feff}" } else { "" };
        match self {
            Self::Utf8 { .. } => [mark, text].concat().into_bytes(),
            Self::Utf16 { big_endian, .. } => (mark.encode_utf16().chain(text.encode_utf16()))
                .flat_map(|unit| if big_endian { unit.to_be_bytes() } else { unit.to_le_bytes() })
                .collect(),
        }
    }
}

pub fn read_bytes(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    refuse_if_huge(bytes.len() as u64)?;
    Ok(bytes)
}

pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    refuse_if_huge(file.metadata()?.len())?;
    read_bytes(file)
}

fn refuse_if_huge(size: u64) -> Result<()> {
    if size > LARGEST_FILE {
        bail!("larger than the limit of {} MiB", LARGEST_FILE >> 20);
    }
    Ok(())
}

pub fn decode(bytes: Vec<u8>) -> Result<String> {
    Encoding::decode(bytes).map(|(text, _)| text).map_err(|error| anyhow!("line {}: {error}", error.line))
}

pub fn read_policy(path: &Path) -> Result<Policy> {
    let policy = read_file(path)
        .and_then(decode)
        .and_then(|text| Policy::parse(&text).map_err(|cause| anyhow!(cause)));
    policy.with_context(|| format!("policy file {}", printable(&path.to_string_lossy())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_comes_back_byte_for_byte() {
        for bom in [false, true] {
            let utf16 = [false, true].map(|big_endian| Encoding::Utf16 { big_endian, bom });
            for encoding in utf16.into_iter().chain([Encoding::Utf8 { bom }]) {
                assert_eq!(
                    Encoding::decode(encoding.encode("a: é😀\r\n")).unwrap(),
                    ("a: é😀\r\n".into(), encoding)
                );
            }
        }
    }

    #[test]
    fn another_encoding_is_refused_at_its_line() {
        assert_eq!(Encoding::decode(b"a: 1\nb: caf\xe9\n".to_vec()).unwrap_err().line, 2);
    }
}
