(** The tactic that compares Market.v with what the Python code computes at a given size. *)

From Coq Require Import Lra Lia.
From Gamecert Require Import Market.

Lemma equilibrium_listed shape utility s : is_profile shape s ->
  is_equilibrium shape utility s <->
  Forall (fun i => Forall (fun a =>
    utility i (deviate s i a) <= utility i s) (seq 0 (nth i shape O)))
         (seq 0 (length shape)).
Proof.
  intros S. unfold is_equilibrium. rewrite Forall_forall. setoid_rewrite Forall_forall.
  setoid_rewrite in_seq. split; [intros [_ H] | intros H; split]; trivial; intros; apply H; lia.
Qed.

Lemma Forall_and {A} (P : A -> Prop) l :
  Forall P l <-> fold_right (fun x rest => P x /\ rest) True l.
Proof. induction l; cbn; [easy | now rewrite Forall_cons_iff, IHl]. Qed.

Lemma equilibrium_unrolled shape utility s (Q : Prop) : is_profile shape s ->
  (fold_right (fun i rest =>
     fold_right (fun a rest => utility i (deviate s i a) <= utility i s /\ rest) True
                (seq 0 (nth i shape O)) /\ rest) True (seq 0 (length shape)) <-> Q) ->
  is_equilibrium shape utility s <-> Q.
Proof.
  intros S <-. rewrite equilibrium_listed by trivial.
  induction (seq 0 (length shape)); cbn; [easy|]. now rewrite Forall_cons_iff, IHl, Forall_and.
Qed.

Ltac expand := cbv - [Rplus Rminus Rmult Rdiv Ropp Rinv IZR Rle Rlt iff].

Ltac agree :=
  lazymatch goal with
  | |- _ <-> _ =>
      apply equilibrium_unrolled; [repeat constructor|]; expand;
      split; intros H; decompose [and] H; clear H; repeat split; lra
  | _ => expand; ring
  end.
