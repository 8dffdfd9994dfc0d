-- SPDX-License-Identifier: GPL-2.0-or-later
-- With +RTS -xn, nearly all the work is the marking of one long chain, on a thread of its own.
import Control.Concurrent (threadDelay)
import Control.Monad (forM_)
import System.Mem (performMajorGC, performMinorGC)

data Chain = End | Link !Int !Chain

chain :: Int -> Chain -> Chain
chain 0 c = c
chain n c = chain (n - 1) (Link n c)

size :: Int -> Chain -> Int
size n End = n
size n (Link _ c) = size (n + 1) c

main :: IO ()
main = do
  let kept = chain 50000 End
  print (size 0 kept)
  forM_ [1 .. 4 :: Int] (\_ -> performMajorGC >> performMinorGC >> threadDelay 100000)
  print (size 1 kept)
