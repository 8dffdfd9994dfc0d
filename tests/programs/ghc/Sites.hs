-- SPDX-License-Identifier: GPL-2.0-or-later
-- churn allocates most, and its cells die at once. The links of keep last longer.
import Control.Concurrent
import Control.Monad
import Data.Array.IO
import Data.IORef
import qualified Data.ByteString as Bytes
import System.Environment
import System.Mem (performGC)

data Chain = End | Link !Int !Chain

{-# NOINLINE keep #-}
keep :: Int -> Chain -> Chain
keep 0 chain = chain
keep n chain = keep (n - 1) $! Link n chain

{-# NOINLINE churn #-}
churn :: Int -> [Int] -> [Int]
churn 0 rest = rest
churn n rest = churn (n - 1) (n : rest)

size :: Int -> Chain -> Int
size n End = n
size n (Link _ rest) = n `seq` size (n + 1) rest

-- Every so many rounds, the chain is dropped.
rounds :: Int -> Int -> IO ()
rounds n_rounds lifetime = do
  chain <- newIORef End
  total <- newIORef 0
  forM_ [1 .. n_rounds] $ \n -> do
    modifyIORef' total (+ length (churn (20 + n `mod` 2) []))
    modifyIORef' chain (if n `mod` lifetime == 0 then const End else keep 10)
  print =<< liftM2 size (readIORef total) (readIORef chain)

others :: IO ()
others = do
  table <- newArray (0, 9999) Bytes.empty :: IO (IOArray Int Bytes.ByteString)
  done <- newEmptyMVar
  forM_ [1, 2] $ \k -> forkIO $ do
    forM_ [1 .. 30000] $ \n -> writeArray table (n `mod` 10000) $! Bytes.replicate (k * n `mod` 400) 0
    putMVar done $! foldr (+) 0 (churn 100000 [])
  print =<< liftM2 (+) (takeMVar done) (takeMVar done)

count :: (IORef Int -> (Int -> Int) -> IO ()) -> IO ()
count modify = do
  total <- newIORef 0
  forM_ [1 .. 600000] $ \n -> modify total (+ n)
  print =<< readIORef total

holding :: IO () -> IO ()
holding action = do
  chain <- newIORef $! keep 10000 End
  replicateM_ 50 action
  print . size 0 =<< readIORef chain

main :: IO ()
main = getArgs >>= \arguments -> case arguments of
  ["leak"] -> rounds 60000 maxBound
  ["lazy"] -> count modifyIORef
  ["strict"] -> count modifyIORef'
  ["others"] -> others
  ["ask"] -> holding performGC
  ["no-ask"] -> holding (return ())
  _ -> rounds 120000 3000
