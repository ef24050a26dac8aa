//! Chunks of bytes, of which only the last still grows.

use std::io::{self, Read, Seek, SeekFrom, Write};
use tempfile::SpooledTempFile;

/// A store that grows beyond this many bytes moves from memory to a temporary file.
const IN_MEMORY: usize = 64 << 20;

pub(super) struct ChunkStore {
    finished: SpooledTempFile,
    /// Where each chunk starts in `finished`; the last is where the growing one will.
    starts: Vec<u64>,
    growing: Vec<u8>,
}

impl ChunkStore {
    pub fn new() -> ChunkStore {
        ChunkStore {
            finished: SpooledTempFile::new(IN_MEMORY),
            starts: vec![0],
            growing: Vec::new(),
        }
    }

    /// The size of the finished chunks.
    pub fn bytes(&self) -> u64 {
        self.starts[self.starts.len() - 1]
    }

    pub fn append(&mut self, bytes: &mut Vec<u8>) {
        self.growing.append(bytes);
    }

    pub fn end_chunk(&mut self) -> io::Result<()> {
        self.finished.seek(SeekFrom::Start(self.bytes()))?;
        self.finished.write_all(&self.growing)?;
        self.starts.push(self.bytes() + self.growing.len() as u64);
        self.growing.clear();
        Ok(())
    }

    /// A chunk from byte `from` on.
    pub fn read(&mut self, chunk: usize, from: usize) -> io::Result<Vec<u8>> {
        match self.starts.get(chunk..) {
            Some(&[start, end, ..]) => {
                let start = start.saturating_add(from as u64).min(end);
                let mut bytes = vec![0; (end - start) as usize];
                self.finished.seek(SeekFrom::Start(start))?;
                self.finished.read_exact(&mut bytes).map(|()| bytes)
            }
            Some([_]) => Ok(self.growing.get(from..).unwrap_or_default().to_vec()),
            _ => Ok(Vec::new()),
        }
    }
}
