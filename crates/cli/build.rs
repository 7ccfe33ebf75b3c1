//! A new Windows has no `VCRUNTIME140.dll`, so that is linked in, as Tauri does for the window.

fn main() {
    static_vcruntime::metabuild();
}
