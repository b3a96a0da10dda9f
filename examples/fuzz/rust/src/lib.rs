//! Frames of a wire format: the letter F, a byte for the length, and that many bytes.

/// Returns the payload of a frame.
pub fn decode(frame: &[u8]) -> Option<&[u8]> {
    let [b'F', length, rest @ ..] = frame else {
        return None;
    };
    Some(&rest[..usize::from(*length)])
}
