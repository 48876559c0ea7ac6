use std::hint::black_box;

pub struct Point { pub x: i64, pub y: i64 }

#[inline(never)]
fn norm(p: &[i64; 4], i: usize) -> i64 { p[i & 3] }

pub fn boxed(x: i64, i: usize) -> i64 {
    let four = Box::new([x, x + 1, x + 2, x + 3]);  // => four stack 32
    norm(&four, i)
}

pub fn squares(n: u64) -> u64 {
    let mut values = Vec::new();
    for i in 0..n {
        values.push(i * i);  // => values local loop
    }
    values.iter().sum()
}

pub fn fixed(n: usize) -> u32 {
    let mut counts = vec![0u32; 16];  // => counts stack
    for i in 0..n {
        counts[i * i % 16] += 1;
    }
    counts[n % 16]
}

pub fn make(x: i64) -> Box<Point> {
    let made = Box::new(Point { x, y: x });  // => made kept 16
    made
}

pub fn rows(n: usize, width: usize) -> usize {
    let mut total = 0;
    for i in 0..n {
        let mut row = vec![0usize; width];  // => row any loop
        row[i % width] = i;
        total += row.iter().sum::<usize>();
    }
    total
}

pub fn shout(name: &str) -> String {
    let mut text = name.to_string();  // => text kept
    text.push('!');  // => text kept
    text
}

pub fn hidden(n: usize) {
    let kept: Vec<usize> = (0..n).collect();  // => kept any
    black_box(&kept);
}

pub fn label(n: usize) -> usize {
    let text = format!("item {n}");  // => text any
    text.len()
}
