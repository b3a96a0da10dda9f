#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Some(payload) = frame::decode(data) {
        assert!(payload.len() < data.len());
    }
});
