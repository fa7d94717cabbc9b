use std::hash::{BuildHasher, RandomState};

/// A seed that nobody can know before. With 53 bits, any reader of JSON keeps it whole.
pub fn fresh_seed() -> u64 {
    // The system's randomness keys the hash.
    RandomState::new().hash_one(()) >> 11
}
