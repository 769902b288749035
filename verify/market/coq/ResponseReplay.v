(** What MarketResponses.v needs to check the Python code's best responses against [turn]. *)

From Gamecert Require Export Sums MarketStatements MarketInstances.

Definition listed_market share (gains : list (list R)) (losses : list (list (list (list R)))) :=
  {| buyers := length gains; orders := length (hd [] gains); alpha := share; gain := entry gains;
     loss i j := entry (nth j (nth i losses []) []) |}.

(** From round k on, the buyers' turns lead from s through these profiles. *)
Fixpoint turns m (k : nat) (s : profile) (later : list profile) : Prop :=
  match later with [] => True | t :: later => turn m (k mod buyers m) s t /\
    turns m (S k) t later end.

Lemma turn_listed m i s t : t = deviate s i (choice t i) -> (choice t i <? orders m) = true ->
  Forall (fun b => utility m i (deviate s i b) <= utility m i t) (seq 0 (orders m)) ->
  t = s \/ utility m i s < utility m i t -> turn m i s t.
Proof.
  rewrite Forall_forall, Nat.ltb_lt. intros T A top strict. exists (choice t i).
  repeat split; trivial.
  - intros b B. apply top, in_seq. lia.
  - destruct strict; trivial. lra.
Qed.

Ltac check_turns :=
  repeat apply conj; try exact I;
  (apply turn_listed; cbv - [Rplus Rminus Rmult Rdiv Ropp Rinv IZR Rle Rlt];
   [reflexivity | reflexivity | repeat (apply Forall_cons; [lra|]); apply Forall_nil
   | (left; reflexivity) || (right; lra)]).
