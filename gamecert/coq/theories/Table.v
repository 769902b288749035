(** A table of numbered symbols, each defined from earlier ones, and the fact that any such table
    has a model. A proposition is a symbol too: it is true where its value is positive. *)

From Coq Require Import QArith List Lra Lia FMapPositive FunctionalExtensionality Classical_Prop.
From Coquelicot Require Import Coquelicot.
From Gamecert Require Import Notions Polynomials.
Import ListNotations.
Open Scope R_scope.

Inductive function := Inv | Sqrt | Ln | Exp | Floor.
Inductive literal := Yes (k : positive) | No (k : positive).

Inductive definition :=
| DVariable (x : positive)
| DApply (f : function) (p : poly)
| DBranch (test : literal) (p q : poly)
| DIntegral (x : positive) (lower upper body : poly)
| DIntegrable (x : positive) (lower upper body : poly) (defined : literal)
| DPositive (p : poly)
| DAll (members : list literal).

Definition point := positive -> R.
Definition move (e : point) (x : positive) (u : R) : point :=
  fun y => if Pos.eqb y x then u else e y.

Definition apply (f : function) : R -> R :=
  match f with Inv => Rinv | Sqrt => sqrt | Ln => ln | Exp => exp | Floor => floor end.

Definition number (l : literal) := match l with Yes k | No k => k end.
Definition negate (l : literal) := match l with Yes k => No k | No k => Yes k end.

Definition truth (v : positive -> R) (l : literal) : Prop :=
  match l with Yes k => 0 < v k | No k => ~ 0 < v k end.

Definition indicator (c : Prop) : R := If c then 1 else 0.

Definition meaning (M : point -> positive -> R) (e : point) (d : definition) : R :=
  let at_ := value (M e) in
  match d with
  | DVariable x => e x
  | DApply f p => apply f (at_ p)
  | DBranch test p q => If truth (M e) test then at_ p else at_ q
  | DIntegral x a b body => integral (at_ a) (at_ b) (fun u => value (M (move e x u)) body)
  | DIntegrable x a b body defined =>
      indicator (integrable (at_ a) (at_ b) (fun u => value (M (move e x u)) body)
                            (fun u => truth (M (move e x u)) defined))
  | DPositive p => at_ p
  | DAll members => indicator (List.Forall (truth (M e)) members)
  end.

Lemma truth_negate v l : truth v (negate l) <-> ~ truth v l.
Proof. destruct l; cbn; tauto. Qed.

Lemma indicator_positive c : 0 < indicator c <-> c.
Proof.
  unfold indicator. destruct (classic c); [rewrite branch_true | rewrite branch_false];
    intuition lra.
Qed.

Lemma branch_iff c d a b : (c <-> d) -> branch c a b = branch d a b.
Proof. destruct (classic c); intro; [rewrite !branch_true | rewrite !branch_false]; tauto. Qed.

Lemma integrable_ext a b f g (D E : R -> Prop) :
  (forall u, f u = g u) -> (forall u, D u <-> E u) -> integrable a b f D <-> integrable a b g E.
Proof. intros ->%functional_extensionality H. unfold integrable. now setoid_rewrite H. Qed.

Lemma integral_ext a b f g : (forall u, f u = g u) -> integral a b f = integral a b g.
Proof. now intros ->%functional_extensionality. Qed.

(** The symbols that a definition reads at its own point, and those under its integral sign. *)
Definition outer (d : definition) : list positive :=
  match d with
  | DVariable _ => []
  | DApply _ p | DPositive p => symbols p
  | DBranch test p q => number test :: symbols p ++ symbols q
  | DIntegral _ a b _ | DIntegrable _ a b _ _ => symbols a ++ symbols b
  | DAll members => map number members
  end.

Definition inner (d : definition) : list positive :=
  match d with
  | DIntegral _ _ _ body => symbols body
  | DIntegrable _ _ _ body defined => number defined :: symbols body
  | _ => []
  end.

Definition binder (d : definition) : positive :=
  match d with DIntegral x _ _ _ | DIntegrable x _ _ _ _ => x | _ => xH end.

Lemma truth_ext v w l : v (number l) = w (number l) -> truth v l <-> truth w l.
Proof. destruct l; cbn; now intros ->. Qed.

Lemma meaning_ext M N e f d :
  (forall x, d = DVariable x -> e x = f x) ->
  (forall k, In k (outer d) -> M e k = N f k) ->
  (forall k u, In k (inner d) -> M (move e (binder d) u) k = N (move f (binder d) u) k) ->
  meaning M e d = meaning N f d.
Proof.
  intros V O I. destruct d; simpl in *; auto;
    rewrite ?(value_ext (M e) (N f)) by auto with datatypes; trivial.
  - apply branch_iff, truth_ext; auto.
  - apply integral_ext. intro. apply value_ext; auto.
  - apply branch_iff, integrable_ext; intro; [apply value_ext | apply truth_ext]; auto.
  - apply branch_iff. rewrite !Forall_forall.
    split; intros H l L; apply (truth_ext (M e) (N f)); auto using in_map.
Qed.

Section Model.
  Variable table : positive -> definition.

  Definition is_model (M : point -> positive -> R) := forall e k, M e k = meaning M e (table k).

  Fixpoint unfolded (depth : nat) (e : point) (k : positive) : R :=
    match depth with O => 0 | S depth => meaning (unfolded depth) e (table k) end.

  Definition model e k := unfolded (Pos.to_nat k) e k.

  Lemma model_is_model :
    (forall k j, In j (outer (table k) ++ inner (table k)) -> (j < k)%positive) -> is_model model.
  Proof.
    intros earlier.
    assert (stable : forall n m e k, (Pos.to_nat k <= n)%nat -> (Pos.to_nat k <= m)%nat ->
                                     unfolded n e k = unfolded m e k).
    { induction n; intros [|m] e k A B; try lia. cbn.
      apply meaning_ext; trivial; intros j; intros;
        assert (j < k)%positive by auto with datatypes; apply IHn; lia. }
    intros e k. unfold model at 1. rewrite (stable _ (S (Pos.to_nat k))) by lia. cbn.
    apply meaning_ext; trivial; intros j; intros;
      assert (j < k)%positive by auto with datatypes; apply stable; lia.
  Qed.

  (** Whether the symbol is known to be constant along the variable [x]. *)
  Fixpoint ignores (depth : nat) (x k : positive) : bool :=
    match depth, table k with
    | O, _ => false
    | _, DVariable y => negb (Pos.eqb y x)
    | S depth, d =>
        forallb (ignores depth x) (outer d ++ if Pos.eqb (binder d) x then [] else inner d)
    end.

  Lemma ignores_sound M x u : is_model M ->
    forall depth k e, ignores depth x k = true -> M (move e x u) k = M e k.
  Proof.
    intros HM. induction depth as [|depth IH]; [easy|]. intros k e H. rewrite !HM. cbn in H.
    set (d := table k) in *. clearbody d.
    assert (all : forall j, In j (outer d ++ if Pos.eqb (binder d) x then [] else inner d) ->
                            ignores depth x j = true).
    { apply forallb_forall. destruct d; trivial. cbn. now destruct x. }
    apply meaning_ext.
    - intros y ->. unfold move. now destruct (Pos.eqb y x).
    - auto with datatypes.
    - intros j w J. destruct (Pos.eqb_spec (binder d) x) as [->|other].
      + f_equal. extensionality y. unfold move. now destruct (Pos.eqb y x).
      + rewrite <- (IH j (move e _ w)) by auto with datatypes. f_equal. extensionality y.
        unfold move. destruct (Pos.eqb_spec y x), (Pos.eqb_spec y (binder d)); congruence.
  Qed.
End Model.

(** Symbol 1 is the true proposition, and the listed definitions are numbered from 2.
    One that looks ahead is left out. *)
Fixpoint enter (ds : list definition) (k : positive) (entries : PositiveMap.t definition) :=
  match ds with
  | [] => entries
  | d :: ds => enter ds (Pos.succ k)
      (if forallb (fun j => Pos.ltb j k) (outer d ++ inner d) then PositiveMap.add k d entries
       else entries)
  end.

Definition lookup (entries : PositiveMap.t definition) (k : positive) : definition :=
  if Pos.eqb k 1 then DAll [] else
  match PositiveMap.find k entries with Some d => d | None => DAll [] end.

Definition table_of (ds : list definition) := lookup (enter ds 2 (PositiveMap.empty _)).

Lemma table_of_model ds : is_model (table_of ds) (model (table_of ds)).
Proof.
  apply model_is_model.
  pose (ordered entries := forall k d, PositiveMap.find k entries = Some d ->
                           forall j, In j (outer d ++ inner d) -> (j < k)%positive).
  assert (H : forall ds k entries, ordered entries -> ordered (enter ds k entries)).
  { clear. induction ds as [|d ds IH]; cbn; trivial. intros k entries H. apply IH.
    destruct (forallb _ _) eqn:E; trivial. intros i d'. rewrite PositiveMapAdditionalFacts.gsspec.
    destruct (PositiveMap.E.eq_dec i k) as [->|]; [|apply H]. intros [= <-] j J.
    apply Pos.ltb_lt. exact (proj1 (forallb_forall _ _) E j J). }
  specialize (H ds 2%positive (PositiveMap.empty _)). intros k. unfold table_of, lookup.
  destruct (Pos.eqb k 1), (PositiveMap.find k (enter ds 2 (PositiveMap.empty _))) eqn:E; try easy.
  apply H; trivial; intros ? ?; now rewrite PositiveMap.gempty.
Qed.

(** Finding a definition's number. The hash only narrows the search. *)
Definition same_literal (l m : literal) : bool :=
  match l, m with Yes j, Yes k | No j, No k => Pos.eqb j k | _, _ => false end.

Fixpoint same_literals (ls ms : list literal) : bool :=
  match ls, ms with
  | [], [] => true
  | l :: ls, m :: ms => if same_literal l m then same_literals ls ms else false
  | _, _ => false
  end.

Scheme Boolean Equality for function.

Definition same_definition (d e : definition) : bool :=
  match d, e with
  | DVariable x, DVariable y => Pos.eqb x y
  | DApply f p, DApply g q => function_beq f g && same p q
  | DBranch l p q, DBranch m r s => same_literal l m && same p r && same q s
  | DIntegral x a b p, DIntegral y c d q => Pos.eqb x y && same a c && same b d && same p q
  | DIntegrable x a b p l, DIntegrable y c d q m =>
      Pos.eqb x y && same a c && same b d && same p q && same_literal l m
  | DPositive p, DPositive q => same p q
  | DAll ls, DAll ms => same_literals ls ms
  | _, _ => false
  end.

Lemma same_literal_eq l m : same_literal l m = true -> l = m.
Proof. destruct l, m; try easy; now intros ->%Pos.eqb_eq. Qed.

Lemma same_literals_eq ls : forall ms, same_literals ls ms = true -> ls = ms.
Proof.
  induction ls as [|l ls IH]; intros [|m ms]; try easy. cbn.
  now intros [->%same_literal_eq ->%IH]%andb_prop.
Qed.

Lemma same_definition_eq d e : same_definition d e = true -> d = e.
Proof.
  destruct d, e; try discriminate; cbn; rewrite ?andb_true_iff, ?Pos.eqb_eq; intros;
    f_equal; intuition auto using same_eq, same_literal_eq, same_literals_eq.
  now destruct f, f0.
Qed.

Definition hash (d : definition) : positive :=
  fold_left (fun h k => h~0 + k)%positive (firstn 8 (outer d))
    match d with
    | DPositive p => fold_left (fun h '(_, c) => h + Qden c)%positive p xH
    | DVariable x => x
    | _ => xH
    end.

Definition bucket (index : PositiveMap.t (list positive)) (h : positive) :=
  match PositiveMap.find h index with Some ks => ks | None => [] end.

Definition candidates_of (ds : list definition) : definition -> list positive :=
  let add '(k, index) d :=
    let h := hash d in (Pos.succ k, PositiveMap.add h (k :: bucket index h) index) in
  let index := snd (fold_left add ds (2%positive, PositiveMap.empty _)) in
  fun d => bucket index (hash d).
