<?php

declare(strict_types=1);

require_once __DIR__ . '/../src/Quota.php';

ini_set('error_log', sys_get_temp_dir() . '/storage-tests.log');
