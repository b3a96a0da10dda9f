//! What woven code calls. It shares a board with cupel: a file of 64-bit words that every process maps.
//! board.go has the other side. It uses no `std` and allocates nothing, so that it fits any crate.
#![no_std]

use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, AtomicU64, AtomicUsize, Ordering::Relaxed};

// The words of the board's header. After it comes a word for each point, and then the log.
const SITE: usize = 0;
const MUTANT: usize = 1;
const TRACING: usize = 2;
const STEP_LIMIT: usize = 3;
const STEPS: usize = 4;
const ENDLESS: usize = 5;
const POSITION: usize = 6;
const LOG_END: usize = 7;
const WORDS: usize = 8;
const HEADER: usize = 16;

static BOARD_PATH: &str = concat!(env!("CUPEL_BOARD"), "\0");
static OUTPUT_PATH: &str = concat!(env!("CUPEL_OUTPUT"), "\0");

static BOARD: AtomicPtr<AtomicU64> = AtomicPtr::new(null_mut());
/// One more than the key under which a thread notes that it has looked at the output.
static KEY: AtomicUsize = AtomicUsize::new(0);

const READ_WRITE: i32 = 2;
const SEEK_END: i32 = 2;
const PROT_READ_WRITE: i32 = 3;
const MAP_SHARED: i32 = 1;

extern "C" {
    fn open(path: *const u8, flags: i32, ...) -> i32;
    fn close(file: i32) -> i32;
    fn lseek(file: i32, offset: isize, whence: i32) -> isize;
    fn mmap(at: *mut u8, size: usize, protection: i32, flags: i32, file: i32, offset: isize) -> *mut AtomicU64;
    fn pthread_key_create(key: *mut usize, destructor: usize) -> i32;
    fn pthread_getspecific(key: usize) -> usize;
    fn pthread_setspecific(key: usize, value: usize) -> i32;
    fn abort() -> !;
    fn _exit(code: i32) -> !;
}

#[cold]
fn map() -> *mut AtomicU64 {
    unsafe {
        let file = open(BOARD_PATH.as_ptr(), READ_WRITE);
        let board = mmap(null_mut(), lseek(file, 0, SEEK_END) as usize, PROT_READ_WRITE, MAP_SHARED, file, 0);
        // To go on without the board would hide the mutant.
        if board as isize == -1 {
            abort();
        }
        close(file);
        BOARD.store(board, Relaxed);
        board
    }
}

#[inline(always)]
fn word(index: usize) -> &'static AtomicU64 {
    let board = BOARD.load(Relaxed);
    unsafe { &*(if board.is_null() { map() } else { board }).add(index) }
}

fn log(first: u64, second: u64) {
    let at = word(LOG_END).fetch_add(2, Relaxed);
    if at + 2 <= word(WORDS).load(Relaxed) {
        word(at as usize).store(first, Relaxed);
        word(at as usize + 1).store(second, Relaxed);
    }
}

/// Libtest prints a test's name and then starts its thread, so the size of the output tells which test runs.
#[cold]
fn look() {
    let position = unsafe {
        let file = open(OUTPUT_PATH.as_ptr(), 0);
        let size = lseek(file, 0, SEEK_END);
        close(file);
        (size + 1) as u64
    };
    if word(POSITION).fetch_max(position, Relaxed) < position {
        log(position << 32, word(STEPS).load(Relaxed));
    }
}

fn is_new_thread() -> bool {
    unsafe {
        if KEY.load(Relaxed) == 0 {
            let mut key = 0;
            pthread_key_create(&mut key, 0);
            let _ = KEY.compare_exchange(0, key + 1, Relaxed, Relaxed);
        }
        let key = KEY.load(Relaxed) - 1;
        pthread_getspecific(key) == 0 && pthread_setspecific(key, 1) == 0
    }
}

fn trace(point: u32) {
    let seen = word(HEADER + point as usize);
    if is_new_thread() || seen.load(Relaxed) == 0 {
        look();
    }
    let position = word(POSITION).load(Relaxed);
    if seen.load(Relaxed) != position {
        seen.store(position, Relaxed);
        log(position << 32 | u64::from(point), 0);
    }
}

/// Whether this run is to note what it reaches.
pub fn tracing() -> bool {
    word(TRACING).load(Relaxed) != 0
}

/// The mutant that is on at a site, or zero.
pub fn at(site: u32) -> u32 {
    if word(SITE).load(Relaxed) == u64::from(site) {
        return word(MUTANT).load(Relaxed) as u32;
    }
    if tracing() {
        trace(site);
    }
    0
}

/// Notes that a function runs.
pub fn enter(point: u32) {
    let seen = word(HEADER + point as usize);
    if tracing() {
        trace(point);
    } else if seen.load(Relaxed) == 0 {
        seen.store(1, Relaxed);
    }
}

/// Notes that a mutant would change the value of a condition.
pub fn watch(point: u32, original: bool, mutated: bool) {
    if original != mutated {
        trace(point);
    }
}

/// Counts one turn of a loop. Threads may lose a few, which a locked addition would cost too much to prevent.
pub fn step() {
    let steps = word(STEPS).load(Relaxed) + 1;
    word(STEPS).store(steps, Relaxed);
    if steps > word(STEP_LIMIT).load(Relaxed) {
        word(ENDLESS).store(1, Relaxed);
        unsafe { _exit(1) }
    }
}
