<?php

// Prints the spans that nikic/php-parser finds in each file that is named on standard input.
// The argument is the script that loads that library.

declare(strict_types=1);

use PhpParser\Node;
use PhpParser\Node\Expr;
use PhpParser\Node\Scalar;
use PhpParser\Node\Stmt;

require $argv[1];

$isAny = static fn (Node $node, string ...$classes): bool
    => array_filter($classes, static fn (string $class): bool => $node instanceof $class) !== [];

$kindOf = static fn (Node $node): ?string => match (true) {
    $isAny($node, Expr\Variable::class, Expr\ConstFetch::class, Scalar\MagicConst::class, Expr\List_::class) => null,
    $node instanceof Expr => 'expression',
    $isAny(
        $node,
        Stmt\Expression::class,
        Stmt\Return_::class,
        Stmt\Echo_::class,
        Stmt\Unset_::class,
        Stmt\If_::class,
        Stmt\Switch_::class,
        Stmt\TryCatch::class,
        Stmt\For_::class,
        Stmt\Foreach_::class,
        Stmt\While_::class,
        Stmt\Do_::class,
        Stmt\Break_::class,
        Stmt\Continue_::class,
        Stmt\Goto_::class,
    ) => 'statement',
    default => null,
};

/** @return Generator<array{kind: string, start: int, end: int}> */
$spans = static function (mixed $node) use (&$spans, $kindOf, $isAny): Generator {
    if (is_array($node)) {
        foreach ($node as $child) {
            yield from $spans($child);
        }
    }
    if (!$node instanceof Node) {
        return;
    }
    $range = ['start' => $node->getStartFilePos(), 'end' => $node->getEndFilePos() + 1];
    $kind = $kindOf($node);
    if ($kind !== null) {
        yield ['kind' => $kind] + $range;
    }
    if ($node instanceof Node\FunctionLike) {
        yield ['kind' => 'function'] + $range;
    }
    // Nothing in a string gets a mutant.
    if (!$isAny($node, Scalar\InterpolatedString::class, Expr\ShellExec::class)) {
        foreach ($node->getSubNodeNames() as $name) {
            yield from $spans($node->$name);
        }
    }
};

$parser = (new PhpParser\ParserFactory())->createForNewestSupportedVersion();
foreach (json_decode(file_get_contents('php://stdin')) as $path) {
    try {
        $answer = ['spans' => iterator_to_array($spans($parser->parse(file_get_contents($path))), false)];
    } catch (PhpParser\Error $error) {
        $answer = ['rejected' => $error->getMessage()];
    }
    echo json_encode($answer, JSON_INVALID_UTF8_SUBSTITUTE), "\n";
}
