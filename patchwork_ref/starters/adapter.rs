// A starter adapter for patchwork-ref. Check it with:
//   rustc --edition 2021 -O adapter.rs && patchwork-ref check -- ./adapter
use std::io::{self, BufRead, Write};

// Add "moves" once Game::moves lists every legal move, and "rejects" once Game refuses every illegal one.
const FEATURES: &[&str] = &[];

/// (row, column), both from 0 at the top left. An illegal move may name a cell off the quilt.
type Cell = (i32, i32);

/// Return an error before changing anything.
type Played = Result<(), String>;

/// CONNECT YOUR ENGINE HERE. As it stands, this only knows how to advance.
struct Game {
    turn: Option<usize>,
    time: [i32; 2],
    buttons: [i32; 2],
}

impl Game {
    fn new(_circle: Vec<u32>) -> Game {
        Game { turn: Some(0), time: [0, 0], buttons: [5, 5] }
    }

    fn advance(&mut self) -> Played {
        let me = self.turn.ok_or("the game is over")?;
        let end = (self.time[1 - me] + 1).min(53);
        self.buttons[me] += end - self.time[me];
        self.time[me] = end;
        self.turn = (self.time != [53, 53]).then_some(1 - me);
        Ok(())
    }

    fn buy(&mut self, _patch: u32, _cells: Vec<Cell>) -> Played {
        Err("connect Game::buy to your engine".into())
    }

    fn leather(&mut self, _cell: Cell) -> Played {
        Err("connect Game::leather to your engine".into())
    }

    fn moves(&self) -> Vec<String> {
        vec!["advance".into()]
    }

    /// These fields are required. Add leather_due, circle, leather, tile, scores and winner, and each
    /// player's income and quilt, to have more rules checked.
    fn state(&self) -> String {
        let player = |seat: usize| format!(r#"{{"time": {}, "buttons": {}}}"#, self.time[seat], self.buttons[seat]);
        let turn = self.turn.map_or("null".into(), |seat| seat.to_string());
        format!(r#"{{"turn": {turn}, "players": [{}, {}]}}"#, player(0), player(1))
    }
}

/// Requests are flat and hold no escapes, so this stands in for a JSON library.
fn field<'a>(request: &'a str, key: &str) -> &'a str {
    let rest = request.split_once(&format!("\"{key}\":")).map_or("", |parts| parts.1);
    rest.trim_start_matches([' ', '"', '[']).split(['"', ']']).next().unwrap_or("")
}

fn read_cell(word: &str) -> Cell {
    let row: i32 = word[1..].parse().expect("a row number");
    (row - 1, i32::from(word.as_bytes()[0] - b'a'))
}

fn play(game: &mut Game, text: &str) -> String {
    let words: Vec<&str> = text.split(' ').collect();
    let played = match words[0] {
        "advance" => game.advance(),
        "buy" => game.buy(words[1].parse().expect("a patch id"), words[2..].iter().copied().map(read_cell).collect()),
        _ => game.leather(read_cell(words[1])),
    };
    match played {
        Ok(()) => format!(r#"{{"state": {}}}"#, game.state()),
        Err(why) => format!(r#"{{"illegal": {why:?}}}"#),
    }
}

fn main() -> io::Result<()> {
    let mut game = Game::new(Vec::new());
    let mut output = io::stdout().lock();
    for line in io::stdin().lock().lines() {
        let request = line?;
        let reply = match field(&request, "cmd") {
            "hello" => format!(r#"{{"protocol": 1, "name": "my engine", "features": {FEATURES:?}}}"#),
            "start" => {
                game = Game::new(field(&request, "circle").split(',').filter_map(|id| id.trim().parse().ok()).collect());
                format!(r#"{{"state": {}}}"#, game.state())
            }
            "play" => play(&mut game, field(&request, "move")),
            _ => format!(r#"{{"moves": {:?}}}"#, game.moves()),
        };
        // Standard output is for replies alone. Debug with eprintln!.
        writeln!(output, "{reply}")?;
        output.flush()?;
    }
    Ok(())
}
