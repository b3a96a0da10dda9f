// Prints the spans that TypeScript's own parser finds in each file that is named on standard input.
'use strict';

const fs = require('node:fs');
const ts = require('typescript');

/** @typedef {[kind: string, start: number, end: number]} Span */

/**
 * Whether a node is a destructuring pattern, or a default value in one. TypeScript parses these as literals.
 * @param {ts.Node} node
 * @returns {boolean}
 */
function isPattern(node) {
  const parent = node.parent;
  const literal = ts.isArrayLiteralExpression(node) || ts.isObjectLiteralExpression(node);
  if (!literal && !isAssignment(node)) return false;
  if (isAssignment(parent)) return literal && parent.left === node;
  if (ts.isForOfStatement(parent) || ts.isForInStatement(parent)) return parent.initializer === node;
  if (ts.isPropertyAssignment(parent) || ts.isSpreadElement(parent) || ts.isSpreadAssignment(parent)) return isPattern(parent.parent);
  return ts.isArrayLiteralExpression(parent) && isPattern(parent);
}

/**
 * @param {ts.Node} node
 * @returns {node is ts.AssignmentExpression<ts.EqualsToken>}
 */
function isAssignment(node) {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
}

/** @param {ts.Node} node */
function isSequence(node) {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.CommaToken;
}

const words = new Set([
  ts.SyntaxKind.Identifier, ts.SyntaxKind.PrivateIdentifier, ts.SyntaxKind.ThisKeyword, ts.SyntaxKind.SuperKeyword,
  ts.SyntaxKind.ImportKeyword, ts.SyntaxKind.MetaProperty,
]);

/** @param {ts.Node} node */
function isExpression(node) {
  if (!ts.isExpression(node) || words.has(node.kind) || isPattern(node)) return false;
  if (ts.isParenthesizedExpression(node) || ts.isOmittedExpression(node) || ts.isSpreadElement(node)) return false;
  if (ts.isExpressionWithTypeArguments(node) && ts.isHeritageClause(node.parent)) return false;
  return !(isSequence(node) && isSequence(node.parent));
}

/**
 * Whether nothing below a node can run.
 * @param {ts.Node} node
 */
function isDeclaredOnly(node) {
  if (ts.isHeritageClause(node)) return node.token === ts.SyntaxKind.ImplementsKeyword;
  if (ts.isTypeNode(node)) return !ts.isExpressionWithTypeArguments(node);
  if (ts.isExportDeclaration(node) || ts.isImportDeclaration(node) || ts.isImportEqualsDeclaration(node)) return true;
  const ambient = ts.isStatement(node) && ts.canHaveModifiers(node) && ts.getModifiers(node)?.some((modifier) => modifier.kind === ts.SyntaxKind.DeclareKeyword);
  return ambient || ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
}

/**
 * @param {ts.Node} node
 * @param {Span[]} spans
 */
function collect(node, spans) {
  const signature = ts.isFunctionDeclaration(node) && !node.body && !isDeclaredOnly(node);
  const afterDot = ts.isModuleDeclaration(node) && ts.isModuleDeclaration(node.parent);
  if (ts.isStatement(node) && !ts.isBlock(node) && !signature && !afterDot) spans.push(['statement', node.getStart(), node.end]);
  if (isDeclaredOnly(node)) return;
  if (isExpression(node)) spans.push(['expression', node.getStart(), node.end]);
  if (ts.isFunctionLike(node) && 'body' in node && node.body) spans.push(['function', node.body.getStart(), node.body.end]);
  ts.forEachChild(node, (child) => collect(child, spans));
}

/**
 * The offset in bytes of each UTF-16 unit, and of the end.
 * @param {string} text
 */
function byteOffsets(text) {
  const offsets = new Uint32Array(text.length + 1);
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    const surrogate = unit >= 0xd800 && unit < 0xe000;
    offsets[i + 1] = offsets[i] + (unit < 0x80 ? 1 : unit < 0x800 || surrogate ? 2 : 3);
  }
  return offsets;
}

/** @param {string} path */
function read(path) {
  const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(path));
  // Only in a module is an await at the top no name.
  const file = ts.createSourceFile(path, text + '\nexport {}', { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone }, true);
  const [problem] = /** @type {ts.SourceFile & {parseDiagnostics: ts.Diagnostic[]}} */ (file).parseDiagnostics;
  if (problem) throw new SyntaxError(ts.flattenDiagnosticMessageText(problem.messageText, ' '));
  /** @type {Span[]} */
  const spans = [];
  collect(file, spans);
  const offsets = byteOffsets(text);
  return spans.filter(([, , end]) => end <= text.length).map(([kind, start, end]) => ({ kind, start: offsets[start], end: offsets[end] }));
}

async function main() {
  for (const path of JSON.parse(fs.readFileSync(0, 'utf8'))) {
    let answer;
    try {
      answer = { spans: read(path) };
    } catch (error) {
      answer = { rejected: String(error) };
    }
    await new Promise((written) => process.stdout.write(JSON.stringify(answer) + '\n', written));
  }
}

main();
