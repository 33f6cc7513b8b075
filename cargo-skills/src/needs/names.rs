//! Which package provides a Python module.

/// Modules whose package has another name.
const RENAMED: &[(&str, &str)] = &[
    ("Bio", "biopython"),
    ("Crypto", "pycryptodome"),
    ("OpenSSL", "pyopenssl"),
    ("PIL", "pillow"),
    ("attr", "attrs"),
    ("bs4", "beautifulsoup4"),
    ("cv2", "opencv-python-headless"),
    ("dateutil", "python-dateutil"),
    ("dns", "dnspython"),
    ("docx", "python-docx"),
    ("dotenv", "python-dotenv"),
    ("faiss", "faiss-cpu"),
    ("fitz", "pymupdf"),
    ("frontmatter", "python-frontmatter"),
    ("git", "gitpython"),
    ("github", "pygithub"),
    ("google.auth", "google-auth"),
    ("google.genai", "google-genai"),
    ("google.generativeai", "google-generativeai"),
    ("google.oauth2", "google-auth"),
    ("google.protobuf", "protobuf"),
    ("googleapiclient", "google-api-python-client"),
    ("jwt", "pyjwt"),
    ("magic", "python-magic"),
    ("mpl_toolkits", "matplotlib"),
    ("odf", "odfpy"),
    ("pdfminer", "pdfminer.six"),
    ("pkg_resources", "setuptools<81"),
    ("pptx", "python-pptx"),
    ("psycopg2", "psycopg2-binary"),
    ("ruamel", "ruamel.yaml"),
    ("scvi", "scvi-tools"),
    ("serial", "pyserial"),
    ("skbio", "scikit-bio"),
    ("skimage", "scikit-image"),
    ("sklearn", "scikit-learn"),
    ("sksurv", "scikit-survival"),
    ("slugify", "python-slugify"),
    ("umap", "umap-learn"),
    ("websocket", "websocket-client"),
    ("yaml", "pyyaml"),
    ("zmq", "pyzmq"),
];

/// Modules that are known to have their package's name.
const SAME: &str = "PyPDF2 aiohttp anndata anthropic boto3 click cryptography defusedxml duckdb fastapi flask h5py httpx \
    imageio jinja2 jsonschema lxml markdown markitdown matplotlib mcp networkx nltk numpy openai \
    openpyxl packaging pandas pdf2image pdfplumber playwright plotly polars psutil pyarrow pydantic \
    pypdf pypdfium2 pytesseract pytest pytz rdkit reportlab requests rich scanpy scipy seaborn selenium six \
    sqlalchemy statsmodels sympy tabulate tiktoken toml tomli torch tqdm transformers typer \
    typing_extensions urllib3 uvicorn xlrd xlsxwriter";

pub(super) fn well_known(module: &str) -> Option<String> {
    let renamed = RENAMED.iter().find(|(own, _)| *own == module).map(|&(_, package)| package.to_owned());
    renamed.or_else(|| SAME.split(' ').any(|own| own == module).then(|| normalized(module)))
}

/// The form in which Python compares the names of packages.
pub(super) fn normalized(package: &str) -> String {
    package.to_lowercase().replace(['_', '.'], "-")
}

/// Whether `package` is named after `module`, as `python-slugify` and `pyyaml` are.
pub(super) fn is_named_after(package: &str, module: &str) -> bool {
    let (package, module) = (normalized(package), normalized(module));
    let forms =
        [("", ""), ("python-", ""), ("py", ""), ("py-", ""), ("", "-python"), ("", "-py"), ("", "-sdk")];
    forms.iter().any(|(before, after)| package == format!("{before}{module}{after}"))
}
