//! An empty Tauri window: the baseline for the benchmark's launch time and memory.

fn main() -> tauri::Result<()> {
    tauri::Builder::default().run(tauri::generate_context!("baseline/tauri.conf.json"))
}
