use skills_runtime::tool;

/// Not a function.
#[tool]
struct Forecast;

impl Forecast {
    /// A method.
    #[tool]
    fn method(&self) -> Result<u8, String> { Ok(0) }
}

#[tool]
fn undocumented() -> Result<u8, String> { Ok(0) }

/// Generic.
#[tool]
fn generic<T>(_value: T) -> Result<u8, String> { Ok(0) }

/// No provider takes this name.
#[tool]
fn prévision() -> Result<u8, String> { Ok(0) }

/// A model could not keep its contract.
#[tool]
unsafe fn unchecked() -> Result<u8, String> { Ok(0) }

fn main() {
    // The function and its type are still there, so their uses raise no more errors.
    let _ = (Forecast.method(), undocumented(), undocumented::tool(), generic::tool());
}
