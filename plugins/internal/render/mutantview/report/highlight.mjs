// Colours source code by its tokens.
import { element, visible } from './dom.mjs';

/** @import {SourceFile} from './data.mjs' */

const tokenClasses = ['', 'comment', 'string', 'number', 'keyword'];
const slashComment = /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
const quoted = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/;
const numeral = /\b\d[\w.]*/;
const everywhere = 'break case continue else for if return';

/** @type {Record<string, {comment: RegExp[], string: RegExp[], keywords: string}>} */
const languages = {
  go: {
    comment: [slashComment],
    string: [quoted, /`[^`]*`/],
    keywords: 'chan const default defer fallthrough false func go goto import interface map nil package range select struct switch true type var',
  },
  python: {
    comment: [/#.*/],
    string: [/"""[^]*?"""|'''[^]*?'''/, quoted],
    keywords: 'False None True and as assert async await class def del elif except finally from global import in is lambda match nonlocal not or pass raise try while with yield',
  },
  javascript: {
    comment: [slashComment],
    // A slash starts a regular expression where no operand stands before it.
    string: [quoted, /`(?:\\[^]|[^`\\])*`/, /\/(?<=(?:[(,=:[!&|?;]|return) ?\/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\/[a-z]*/],
    keywords: 'as async await catch class const default delete do enum export extends false finally from function implements import in instanceof interface let new null of ' +
      'static super switch this throw true try type typeof undefined var void while yield',
  },
  java: {
    comment: [slashComment],
    string: [/"""[^]*?"""/, quoted],
    keywords: 'abstract boolean byte catch char class default do double enum extends false final finally float implements import instanceof int interface long new null ' +
      'package private protected public record short static super switch synchronized this throw throws true try var void while yield',
  },
  php: {
    comment: [slashComment, /#(?!\[).*/],
    string: [/"(?:\\[^]|[^"\\])*"|'(?:\\[^]|[^'\\])*'/, /<<<['"]?(?<label>\w+)[^]*?\n[ \t]*\k<label>\b/],
    keywords: 'abstract and as catch class const default do echo elseif enum extends false final finally fn foreach function implements instanceof interface match namespace ' +
      'new null or private protected public readonly static switch throw trait true try use while yield',
  },
  rust: {
    comment: [slashComment],
    // A lifetime has a quote too, but no second.
    string: [/r(?<hashes>#*)"[^]*?"\k<hashes>/, /"(?:\\[^]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'/],
    keywords: 'as async await const crate dyn enum false fn impl in let loop match mod move mut pub ref self static struct trait true type unsafe use where while',
  },
};

/** Gives each character's index into tokenClasses. @param {SourceFile} file */
function colorsOf(file) {
  const colors = new Uint8Array(file.text.length);
  if (!Object.hasOwn(languages, file.language)) return colors;
  const { comment, string, keywords } = languages[file.language];
  const keyword = new RegExp(`(?<![\\w$.]|->)(?:${`${everywhere} ${keywords}`.replaceAll(' ', '|')})(?![\\w$])`);
  const groups = [comment, string, [numeral], [keyword]].map((forms, index) => `(?<${tokenClasses[index + 1]}>${forms.map((form) => form.source).join('|')})`);
  for (const token of file.text.matchAll(new RegExp(groups.join('|'), 'g'))) {
    colors.fill(tokenClasses.findIndex((name) => token.groups?.[name]), token.index, token.index + token[0].length);
  }
  return colors;
}

/** Gives a file's code between two offsets. @param {SourceFile} file @param {number} from @param {number} to */
export function highlighted(file, from, to) {
  const colors = (file.colors ??= colorsOf(file));
  const code = document.createDocumentFragment();
  for (let start = from, end = from; start < to; start = end) {
    while (end < to && colors[end] === colors[start]) end++;
    const text = file.text.slice(start, end);
    code.append(colors[start] ? element('span', tokenClasses[colors[start]], text) : visible(text));
  }
  return code;
}
