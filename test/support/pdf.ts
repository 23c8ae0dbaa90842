import { deflateSync } from "node:zlib";
import type { Reply } from "./site.js";

const HELVETICA = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>";

/** A PDF of one page, drawn by `operators`. */
export function pdfOf(operators: string | Buffer, title = "", font = HELVETICA): Buffer {
  const stream = deflateSync(operators).toString("latin1");
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
    `<< /Length ${stream.length} /Filter /FlateDecode >>\nstream\n${stream}\nendstream`,
    font,
    `<< /Title (${title}) >>`,
  ];
  let file = "%PDF-1.4\n";
  const entries = objects.map((object, n) => {
    const entry = `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${n + 1} 0 obj\n${object}\nendobj\n`;
    return entry;
  });
  const end = `xref\n0 7\n0000000000 65535 f \n${entries.join("")}trailer\n<< /Size 7 /Root 1 0 R /Info 6 0 R >>`;
  return Buffer.from(`${file}${end}\nstartxref\n${file.length}\n%%EOF\n`, "latin1");
}

export function pdf(title: string, ...lines: string[]): Reply {
  const text = lines.map((line) => `(${line}) Tj 0 -20 Td`).join(" ");
  return { headers: { "content-type": "application/pdf" }, body: pdfOf(`BT /F1 12 Tf 50 700 Td ${text} ET`, title) };
}

/** A PDF whose font is not embedded, and names one of Adobe's character collections and CMaps. `codes` is in hex. */
export function cjkPdf(ordering: string, cmap: string, codes: string): Reply {
  const descriptor = "<< /Type /FontDescriptor /FontName /Song /Flags 6 /FontBBox [0 -200 1000 900] >>";
  const collection = `<< /Registry (Adobe) /Ordering (${ordering}) /Supplement 2 >>`;
  const glyphs = `<< /Type /Font /Subtype /CIDFontType0 /BaseFont /Song /CIDSystemInfo ${collection} /FontDescriptor ${descriptor} >>`;
  const font = `<< /Type /Font /Subtype /Type0 /BaseFont /Song /Encoding /${cmap} /DescendantFonts [${glyphs}] >>`;
  return {
    headers: { "content-type": "application/pdf" },
    body: pdfOf(`BT /F1 12 Tf 50 700 Td <${codes}> Tj ET`, "", font),
  };
}
